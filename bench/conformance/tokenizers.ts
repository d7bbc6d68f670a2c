import { openAsBlob, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ChatFormat } from '../../src/generate/prompt/chat-format.ts';
import { readGgufMetadata } from '../../src/grammar/vocabulary/gguf/metadata.ts';
import { ggufTokenizer } from '../../src/model/weights/tokenizer/gguf-tokenizer.ts';
import { WORD_SPLITS } from '../../src/model/weights/tokenizer/word-splits.ts';
import { PEERS } from '../peers.ts';
import { llamaCppFile } from './llama-cpp-files.ts';
import type { Suite } from './suite.ts';

/** Keys under `tokenizer.ggml`, in place of a file's own. */
type Overrides = Record<string, unknown>;

interface Vectors {
  name: string;
  vocabulary: string;
  overrides?: Overrides;
  texts: string[];
  expected: number[][];
}

/** The part of node-llama-cpp that is used. Its own types are there only once it is installed. */
interface LlamaCpp {
  loadModel(
    options: object,
  ): Promise<{ tokenize(text: string, readsMarkers: boolean): number[]; dispose(): Promise<void> }>;
}

const PUBLISHED =
  'llama-spm llama-bpe phi-3 qwen2 qwen35 gemma-4 gpt-2 refact starcoder command-r mpt deepseek-coder';

/** What tells one way of splitting words from another, and llama.cpp's vectors lack. */
const MORE_TEXTS = [
  "They'RE sure I'LL pay 1234567.89 for camelCaseNames, HTTPServer and ÉcoleNormale's",
  'a/b//c/\n\n/d;\r\n\r\n  \n\tx  \u00a0\u3000y \u0085z\ufeff \ufeffw ',
  'cafe\u0301 नमस्ते दुनिया สวัสดี مَرْحَبًا ١٢٣٤ ½ Ⅻ 한국어',
  '{"name": "f", "arguments": {"city": "Tromsø", "n": [1, 20, 300]}}\n',
  '<s><|user|>\nHi there<|end|>\n<|assistant|>\n a<s> b<bos><|turn>user\nHi<turn|>\n<|eot_id|> c',
];

const pathOf = (vocabulary: string): string => llamaCppFile(`ggml-vocab-${vocabulary}.gguf`);

function published(vocabulary: string): Vectors {
  const items = (ending: string, separator: string): string[] =>
    readFileSync(pathOf(vocabulary) + ending, 'utf8')
      .split(separator)
      .slice(0, -1);
  const expected = items('.out', '\n').map((line) => line.match(/\d+/g)?.map(Number) ?? []);
  return { name: vocabulary, vocabulary, texts: items('.inp', '\n__ggml_vocab_test__\n'), expected };
}

/** A family with no vectors of its own borrows a vocabulary, and llama.cpp itself gives the tokens. */
async function* computed(): AsyncIterable<Vectors> {
  const texts = [...published('llama-bpe').texts, ...MORE_TEXTS];
  const { getLlama } = await import(
    pathToFileURL(join(PEERS, 'node_modules/node-llama-cpp/dist/index.js')).href
  );
  const llama: LlamaCpp = await getLlama({ gpu: false, build: 'never', logLevel: 'disabled' });
  const cases: [name: string, vocabulary: string, overrides: Overrides][] = [
    ['SentencePiece', 'llama-spm', {}],
    ['SentencePiece with no leading space, as in Gemma 3', 'llama-spm', { add_space_prefix: false }],
    ['Phi-3', 'phi-3', {}],
    ['Gemma 4', 'gemma-4', {}],
  ];
  for (const pre of WORD_SPLITS.keys()) cases.push([String(pre), 'llama-bpe', { pre }]);

  for (const [name, vocabulary, overrides] of cases) {
    const model = await llama.loadModel({
      modelPath: pathOf(vocabulary),
      vocabOnly: true,
      metadataOverrides: { tokenizer: { ggml: overrides } },
    });
    yield { name, vocabulary, overrides, texts, expected: texts.map((text) => model.tokenize(text, true)) };
    await model.dispose();
  }
}

function faultOf(format: ChatFormat, text: string, expected: number[]): string | undefined {
  const tokens = format.tokensOf(text);
  if (String(tokens) !== String(expected)) return `is ${tokens}, not ${expected}`;
  // SentencePiece puts a space in front of a text, and after each marker.
  if (tokens.some((token) => format.vocabulary.isControl(token))) return undefined;
  const spelled = format.textOf(tokens);
  return [text, ` ${text}`].includes(spelled) ? undefined : `comes back as ${JSON.stringify(spelled)}`;
}

async function suiteOf(name: string, sets: Iterable<Vectors> | AsyncIterable<Vectors>): Promise<Suite> {
  const suite: Suite = { name, total: 0, misses: [], required: 1 };
  for await (const { name, vocabulary, overrides = {}, texts, expected } of sets) {
    const metadata = await readGgufMetadata(await openAsBlob(pathOf(vocabulary)));
    const files = ggufTokenizer({
      setting: (key) => overrides[key.replace('tokenizer.ggml.', '')] ?? metadata(key),
    });
    const format = new ChatFormat(files, (metadata('tokenizer.ggml.tokens') as string[]).length);
    texts.forEach((text, index) => {
      const fault = faultOf(format, text, expected[index]);
      suite.total++;
      if (fault) suite.misses.push(`${name}: ${JSON.stringify(text)} ${fault}`);
    });
  }
  return suite;
}

export async function tokenizerSuites(): Promise<Suite[]> {
  return [
    await suiteOf("GGUF tokenizers: llama.cpp's vectors", PUBLISHED.split(' ').map(published)),
    await suiteOf('GGUF tokenizers: every scheme and pre-tokenizer beside llama.cpp', computed()),
  ];
}
