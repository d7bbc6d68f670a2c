import fc from 'fast-check';
import { expect } from 'vitest';
import { ChatFormat } from '../../../generate/prompt/chat-format.ts';
import { EngineError } from '../../../request/engine-error.ts';
import { fuzz, type FuzzOutcome } from '../../../grammar/testing/fuzz.ts';
import { mutatedBytes } from '../../../grammar/testing/mutations.ts';
import { buildProgram, maxContextOf } from '../../architectures/index.ts';
import { tinyModelGguf } from '../testing/checkpoint-gguf.ts';
import { storedBytes, writeGguf, type GgufValue } from '../testing/write-gguf.ts';
import { ggufTokenizer } from '../tokenizer/gguf-tokenizer.ts';
import { openGguf } from './open-gguf.ts';

function refusal(error: unknown): FuzzOutcome {
  if (!(error instanceof EngineError)) throw error;
  expect(['model_damaged', 'model_unsupported', 'template_failed']).toContain(error.code);
  return 'refused';
}

const DATA_BYTES = 96;
const small = writeGguf({ 'general.architecture': 'llama', 'general.alignment': 32, list: ['a', 'b'] }, [
  { name: 'a', type: 'Q8_0', shape: [32, 1], bytes: new Uint8Array(34) },
  { name: 'b', type: 'F32', shape: [8], bytes: new Uint8Array(32) },
]);

fuzz('the bytes of a GGUF header', {
  runs: 2000,
  inputs: mutatedBytes(fc.constant(small.subarray(0, -DATA_BYTES))),
  async check(header) {
    const file = storedBytes(Buffer.concat([header, small.subarray(-DATA_BYTES)]));
    const places: number[] = [];
    const watched = { size: file.size, read: file.read };
    const weights = await openGguf([watched]).catch(refusal);
    if (typeof weights === 'string') return weights;

    watched.read = (start, end) => {
      for (let byte = start; byte < end; byte++) places.push(byte);
      return file.read(start, end);
    };
    for (const { rows, readRows } of weights.tensors.values()) await readRows(0, rows);
    weights.setting('list');
    // No tensor is made of another's bytes, or of bytes that are not there.
    expect(new Set(places).size).toBe(places.length);
    expect(places.filter((byte) => byte >= file.size)).toEqual([]);
    return 'read';
  },
});

const { settings, tensors } = await tinyModelGguf();
const OTHER_KEYS = ['scores', 'add_bos_token', 'eos_token_ids'].map((key) => `tokenizer.ggml.${key}`);
const values = fc.constantFrom<GgufValue | undefined>(
  ...[undefined, 0, -1, 3, 0.5, NaN, 2 ** 32 - 1, true],
  ...['', 'llama', 'gemma4', 'constructor', [1], [''], ['a', 'a'], ['__proto__']],
);

fuzz("a GGUF's settings, as far as a program and a prompt", {
  runs: 600,
  inputs: fc.dictionary(fc.constantFrom(...Object.keys(settings), ...OTHER_KEYS), values, {
    minKeys: 1,
    maxKeys: 2,
  }),
  async check(changes) {
    try {
      const weights = await openGguf([storedBytes(writeGguf({ ...settings, ...changes }, tensors))]);
      const { logits } = buildProgram(weights, Math.min(2, maxContextOf(weights)));
      const format = new ChatFormat(ggufTokenizer(weights), logits.width);
      const tokens = format.tokensOf(format.render([{ role: 'user', content: 'Hi' }], false).text);
      expect(tokens.filter((token) => !(Number.isInteger(token) && token < logits.width))).toEqual([]);
      return 'read';
    } catch (error) {
      return refusal(error);
    }
  },
});
