import { Tokenizer } from '@huggingface/tokenizers';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Grammar } from '../../src/grammar/index.ts';
import { Corpora, type SchemaCase } from '../corpora.ts';
import { runBridle } from './bridle.ts';
import { runLlguidance } from './llguidance.ts';
import { installPeers, TOKENIZER_FOLDER } from './peers.ts';
import { summarise } from './summary.ts';
import type { Case } from './workload.ts';

const corpora = new Corpora(process.argv[2]);
installPeers();
const readJson = (name: string): object =>
  JSON.parse(readFileSync(join(TOKENIZER_FOLDER, name), 'utf8')) as object;
const tokenizerJson = readJson('tokenizer.json');
const tokenizer = new Tokenizer(tokenizerJson, readJson('tokenizer_config.json'));

const source = corpora.text('gbnf/json.gbnf');
const grammar = Grammar.fromGbnf(source);
const instances = corpora
  .lines<SchemaCase>('maskbench.jsonl.gz')
  .slice(0, 200)
  .flatMap(({ tests }) => tests.filter(({ valid, text }) => valid && grammar.accepts(text)))
  .map(({ text }) => tokenizer.encode(text, { add_special_tokens: false }).ids);
const cases: Case[] = [{ id: 'json.gbnf', kind: 'gbnf', source, instances }];

const runs = { Bridle: runBridle(cases, tokenizerJson), llguidance: runLlguidance(cases) };
const { tokenCount, summaries } = summarise(Object.values(runs));
console.log(`json.gbnf on Llama 3.1's vocabulary, ${tokenCount} tokens; microseconds`);
console.table(
  Object.fromEntries(
    Object.entries(runs).map(([name, { setUp }], index) => [
      name,
      Object.fromEntries(
        Object.entries({ ...summaries[index], setUp }).map(([key, value]) => [key, +value.toFixed(1)]),
      ),
    ]),
  ),
);
