import { readFileSync } from 'node:fs';
import { Tokenizer } from '@huggingface/tokenizers';
import { Grammar, Matcher, Vocabulary } from 'bridle/grammar';
import { Llama } from './llama.js';
import { readWeights } from './weights.js';

const MAX_TOKENS = 32;
const readJson = (name) => JSON.parse(readFileSync(`model/${name}.json`, 'utf8'));
const config = readJson('config');
const tokenizerJson = readJson('tokenizer');
const tokenizer = new Tokenizer(tokenizerJson, readJson('tokenizer_config'));
const model = new Llama(config, readWeights('model/model.safetensors'));

const vocabulary = Vocabulary.fromTokenizerJson(tokenizerJson, {
  eog: [config.eos_token_id],
  size: config.vocab_size,
});
const matcher = new Matcher(Grammar.fromRegex(/ [A-Z][a-z]+!/), vocabulary);

const prompt = 'The capital of France is';
for (const token of tokenizer.encode(prompt).ids) model.append(token);

const output = [];
for (;;) {
  const logits = model.logits();
  matcher.apply(logits); // What the grammar forbids becomes -Infinity.
  const token = logits.indexOf(logits.reduce((a, b) => Math.max(a, b)));
  if (vocabulary.isEnd(token)) break;
  if (output.push(token) > MAX_TOKENS) throw new Error('The output was cut off.');
  matcher.accept(token);
  model.append(token);
}
console.log(prompt + tokenizer.decode(output));
