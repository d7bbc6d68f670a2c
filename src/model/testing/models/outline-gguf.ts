import { prefixed, writeGguf } from '../../weights/testing/write-gguf.ts';
import { randomWeights, settingsOf, type Outline } from './outline.ts';

/** llama.cpp wants these as floats, even when they are whole. */
const FLOAT_KEY = /freq_base|scale$|factor$|softcapping$/;

/** The file of `randomWeights(outline)`. Its tokenizer is only there because llama.cpp wants one. */
export async function outlineGguf(outline: Outline) {
  const { tensors } = randomWeights(outline);
  const [length] = outline.shapes['token_embd.weight'] as number[];
  const tokens = Array.from({ length }, (_, id) => (id ? 'a'.repeat(id) : 'Ċ'));
  const tokenizer = { model: 'gpt2', pre: 'gpt-2', tokens, merges: ['a a'] };
  const settings = prefixed('tokenizer.ggml', tokenizer);
  for (const [key, value] of Object.entries(settingsOf(outline)))
    settings[key] = value !== undefined && FLOAT_KEY.test(key) ? { float32: value } : value;
  const written = [...tensors.values()].map(async ({ name, type, rows, readRows }) => ({
    name,
    type,
    shape: (outline.shapes[name] as number[]).toReversed(),
    bytes: await readRows(0, rows),
  }));
  return writeGguf(settings, await Promise.all(written));
}
