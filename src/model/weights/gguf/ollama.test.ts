import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { createEngine } from '../../../engine/index.ts';
import { scratchFolder } from '../../testing/scratch.ts';
import { tinyModelGguf } from '../testing/checkpoint-gguf.ts';
import { writeGguf, type GgufTensor } from '../testing/write-gguf.ts';
import { withoutOllamaSpellings } from './ollama.ts';

const { settings, tensors } = await tinyModelGguf();

async function replyOf(file) {
  const model = join(await scratchFolder(), 'model.gguf');
  await writeFile(model, file);
  const engine = await createEngine({ model, threads: 1 });
  onTestFinished(() => engine.dispose());
  return (await engine.generate({ prompt: 'Hi <image>', regex: /[a-z]{16}/, temperature: 0 })).text;
}

it('runs a file with other parts, no Jinja template and a token that has no weights, as the plain one', async () => {
  const INT32 = 26;
  const others: GgufTensor[] = [
    { name: 'v.patch_embd.weight', type: 'F16', shape: [2, 2, 3, 4], bytes: new Uint8Array(96) },
    ...['mm.0.weight', 'a.blk.0.ln.weight', 'mtp.fc.weight'].map((name) => ({
      name,
      type: INT32,
      shape: [8],
      bytes: new Uint8Array(32),
    })),
  ];
  const converted = {
    ...settings,
    'tokenizer.chat_template': undefined,
    'tokenizer.ggml.tokens': [...(settings['tokenizer.ggml.tokens'] as string[]), '<image>'],
    'tokenizer.ggml.token_type': [...(settings['tokenizer.ggml.token_type'] as number[]), 4],
  };
  const plain = await replyOf(writeGguf(settings, tensors));
  expect(plain).toHaveLength(16);
  expect(await replyOf(writeGguf(converted, [...others, ...tensors]))).toBe(plain);
});

const LLAMA3_TOKENS = Array(128_010).fill('a').with(-1, '<|eot_id|>');

it.each([
  ['llama', { model: 'gpt2', tokens: LLAMA3_TOKENS }, 'pre', 'llama-bpe'],
  ['llama', { model: 'gpt2', pre: 'default', tokens: ['a'] }, 'pre', 'default'],
  ['llama', { model: 'gpt2', pre: 'smaug-bpe', tokens: LLAMA3_TOKENS }, 'pre', 'smaug-bpe'],
  ['gemma3', { model: 'llama', add_padding_token: false }, 'add_space_prefix', false],
  ['gemma4', { model: 'llama', pre: 'gemma4' }, 'model', 'gemma4'],
])('mends the tokenizer of %s where Ollama spelled it otherwise (%#)', (architecture, keys, key, value) => {
  const setting = (name) =>
    name === 'general.architecture' ? architecture : keys[name.replace('tokenizer.ggml.', '')];
  expect(withoutOllamaSpellings({ setting, tensors: new Map() }).setting(`tokenizer.ggml.${key}`)).toBe(
    value,
  );
});
