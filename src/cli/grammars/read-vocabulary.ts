import { stat } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import { Vocabulary } from '../../grammar/index.ts';
import type { GgufFile } from '../../grammar/vocabulary/gguf/metadata.ts';
import { addedTokensOf, type TokenizerJson } from '../../grammar/vocabulary/tokenizer-json.ts';
import { openDiskFile } from '../../hub/store/disk-file.node.ts';
import { Failure } from '../command/failure.ts';
import { fileFailure, readJson } from '../command/files.ts';
import type { Terminal } from '../command/terminal.ts';

const END_TOKEN_FILES = [
  'config.json',
  'generation_config.json',
  'tokenizer_config.json',
  'special_tokens_map.json',
];

interface EndTokenFields {
  eos_token_id?: number | number[];
  eos_token?: string | { content: string };
}

/** `path` is a tokenizer.json, its folder, or a GGUF file of any name: Ollama's have no extension. */
export async function readVocabulary(path: string, terminal: Terminal): Promise<Vocabulary> {
  try {
    if ((await stat(path)).isDirectory()) return await readTokenizer(join(path, 'tokenizer.json'), terminal);
    if (extname(path).toLowerCase() === '.json') return await readTokenizer(path, terminal);
    return await Vocabulary.fromGguf(await openGguf(path), { warmUp: false });
  } catch (error) {
    throw error instanceof Failure ? error : fileFailure(path, error);
  }
}

/** Node's own `openAsBlob` gives the wrong size for a file over 4 GiB. */
async function openGguf(path: string): Promise<GgufFile> {
  const file = await openDiskFile(path);
  if (!file) throw new Failure(`${path}: This is not a regular file.`);
  return {
    size: file.size,
    slice: (start, end) => ({ arrayBuffer: async () => (await file.read(start, end)).buffer }),
  };
}

/** tokenizer.json does not say which tokens end generation. The files beside it do. */
async function readTokenizer(path: string, terminal: Terminal): Promise<Vocabulary> {
  const json = (await readJson(path, terminal)) as TokenizerJson;
  const ids: unknown[] = [];
  for (const name of END_TOKEN_FILES) {
    const neighbour = join(dirname(path), name);
    if (!(await openDiskFile(neighbour))) continue;
    const { eos_token_id, eos_token } = ((await readJson(neighbour, terminal)) ?? {}) as EndTokenFields;
    const spelling = typeof eos_token === 'string' ? eos_token : eos_token?.content;
    ids.push(eos_token_id, addedTokensOf(json).find(({ content }) => content === spelling)?.id);
  }
  const eog = ids.flat().filter((id) => typeof id === 'number');
  const vocabulary = Vocabulary.fromTokenizerJson(json, { eog, warmUp: false });
  if (eog.length === 0) {
    terminal.stderr.write(
      `${path}: warning: No file beside it names the end tokens, so they count as control tokens.\n`,
    );
  }
  return vocabulary;
}
