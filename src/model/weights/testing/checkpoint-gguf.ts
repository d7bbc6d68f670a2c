import type { StoredFile } from '../../../hub/store/file-store.ts';
import type { JsonObject } from '../../../hub/model-folder.ts';
import { tinyCheckpoint, type TinyCheckpointOptions } from '../../testing/tiny-checkpoint.ts';
import { Q4_0, Q8_0 } from '../blocks/small-blocks.ts';
import { checkpointWeights } from '../checkpoint/checkpoint-weights.ts';
import { readConfig } from '../checkpoint/read-config.ts';
import { float16Value } from '../dequantise.ts';
import { prefixed, storedBytes, writeGguf, type GgufSettings, type GgufTensor } from './write-gguf.ts';

export type GgufQuantisation = 'Q8_0' | 'Q4_0';

interface Checkpoint {
  config: JsonObject;
  /** Byte-level BPE. */
  tokenizerJson: JsonObject;
  tokenizerConfig: JsonObject;
  files: StoredFile[];
  preTokenizer: string;
}

const FLOAT_KEYS = /freq_base|epsilon|scale$|factor$|softcapping/;
const [NORMAL, CONTROL, USER_DEFINED, UNUSED] = [1, 3, 4, 5];

/** What `writeGguf` takes, for a test that changes or splits the file. */
export async function convertCheckpoint(type: GgufQuantisation, checkpoint: Checkpoint) {
  const weights = await checkpointWeights(checkpoint.config, checkpoint.files);
  const tensors: GgufTensor[] = [];
  for (const { name, rows, columns, ...tensor } of weights.tensors.values()) {
    const held = { name, shape: rows > 1 ? [columns, rows] : [columns], type: tensor.type };
    const bytes = await tensor.readRows(0, rows);
    // As llama-quantize does, the embedding and the head keep more bits.
    const narrows = type === 'Q4_0' && tensor.type === 'Q8_0' && name.startsWith('blk.');
    tensors.push(narrows ? { ...held, type, bytes: narrowToQ4(bytes) } : { ...held, bytes });
  }
  const shape = [...readConfig(checkpoint.config).settings].map(([key, value]) => [
    key,
    FLOAT_KEYS.test(key) && value !== undefined ? { float32: value } : value,
  ]);
  const settings: GgufSettings = { ...Object.fromEntries(shape), ...tokenizerSettings(checkpoint) };
  return { settings, tensors };
}

/** The file that llama.cpp's converter would make of a checkpoint. */
export async function checkpointGguf(type: GgufQuantisation, checkpoint: Checkpoint) {
  const { settings, tensors } = await convertCheckpoint(type, checkpoint);
  return writeGguf(settings, tensors);
}

/** `tinyCheckpoint` as a GGUF that loads and chats. */
export async function tinyModelGguf(options?: TinyCheckpointOptions) {
  const files = tinyCheckpoint(options);
  const json = (name: string) => JSON.parse(String(files.get(name)));
  const { settings, tensors } = await convertCheckpoint('Q8_0', {
    config: json('config.json'),
    tokenizerJson: json('tokenizer.json'),
    tokenizerConfig: json('tokenizer_config.json'),
    files: [...files].flatMap(([name, bytes]) => (name.endsWith('.safetensors') ? storedBytes(bytes) : [])),
    preTokenizer: 'gpt-2',
  });
  return { settings, tensors, bytes: writeGguf(settings, tensors) };
}

function tokenizerSettings({
  config,
  tokenizerJson,
  tokenizerConfig,
  preTokenizer,
}: Checkpoint): GgufSettings {
  const { model, added_tokens: added } = tokenizerJson as {
    model: { vocab: Record<string, number>; merges: (string | string[])[] };
    added_tokens: { id: number; content: string; special: boolean }[];
  };
  const tokens = Array.from({ length: config.vocab_size as number }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => UNUSED);
  for (const [piece, id] of Object.entries(model.vocab)) [tokens[id], types[id]] = [piece, NORMAL];
  for (const { id, content, special } of added)
    [tokens[id], types[id]] = [content, special ? CONTROL : USER_DEFINED];
  return {
    'tokenizer.chat_template': tokenizerConfig.chat_template as string,
    ...prefixed('tokenizer.ggml', {
      model: 'gpt2',
      pre: preTokenizer,
      tokens,
      token_type: types,
      merges: model.merges.map((merge) => [merge].flat().join(' ')),
      bos_token_id: config.bos_token_id as number,
      eos_token_id: config.eos_token_id as number,
      add_bos_token: false,
    }),
  };
}

/**
 * The level of largest size becomes -8. It is 127 or -127, so the scale grows by 127 / 8, which is taken as 16:
 * four more in a float16's exponent.
 */
function narrowToQ4(q8: Uint8Array): Uint8Array {
  const levels = new Int8Array(q8.buffer, q8.byteOffset, q8.length);
  const q4 = new Uint8Array((q8.length / Q8_0.bytes) * Q4_0.bytes);
  for (let from = 0, to = 0; from < q8.length; from += Q8_0.bytes, to += Q4_0.bytes) {
    let peak = 0;
    for (let at = from + 2; at < from + Q8_0.bytes; at++)
      if (Math.abs(levels[at]) > Math.abs(peak)) peak = levels[at];
    const oldScale = q8[from] | (q8[from + 1] << 8);
    const scale = (oldScale + (4 << 10)) | (peak > 0 ? 0x8000 : 0);
    const ratio = float16Value(oldScale) / float16Value(scale);
    const nibble = (at: number) => Math.min(15, Math.floor(levels[at] * ratio + 8.5));
    [q4[to], q4[to + 1]] = [scale & 255, scale >> 8];
    for (let at = 2; at < Q4_0.bytes; at++) q4[to + at] = nibble(from + at) | (nibble(from + at + 16) << 4);
  }
  return q4;
}
