import { expect, test } from 'vitest';
import { checkAddress, checkFolder } from './user-input.ts';

test.each([
  [' me/tuned\n', 'me/tuned'],
  ['https://huggingface.co/me/tuned?library=transformers', 'me/tuned'],
  ['hf.co/me/tuned/tree/main', 'me/tuned'],
  ['https://huggingface.co/me/tuned/blob/main/config.json', 'me/tuned'],
  [
    'https://huggingface.co/me/tuned/tree/v2/step-500',
    'https://huggingface.co/me/tuned/resolve/v2/step-500/',
  ],
  ['https://models.example/tuned/model.safetensors?download=true', 'https://models.example/tuned/'],
  ['/models/tuned', '/models/tuned/'],
  ['hf.co/me/tuned-GGUF:Q4_K_M', 'me/tuned-GGUF:Q4_K_M'],
  ['https://models.example/q4.gguf', 'https://models.example/q4.gguf'],
  ['/models/q4.gguf', '/models/q4.gguf'],
])('%j is %s', (typed, id) => {
  expect(checkAddress(typed)).toEqual({ id });
});

test.each([
  ['', 'Give a Hugging Face id'],
  ['llama3', 'Give a Hugging Face id'],
  ['https://', 'Give a Hugging Face id'],
  ['model.gguf', 'Give a Hugging Face id'],
  ['qwen3:0.6b', 'Give a Hugging Face id'],
])('%j is refused', (typed, words) => {
  expect(checkAddress(typed)).toEqual({ fault: expect.stringContaining(words) });
});

test("a folder's own files are taken, and not those of the folders within it", () => {
  const folder = (...paths) =>
    checkFolder(paths.map((path) => ({ name: path.split('/').at(-1), webkitRelativePath: `run/${path}` })));
  const own = ['config.json', 'additional_chat_templates/tool_use.jinja'];
  const { picked, files } = folder(...own, 'step-5/config.json', 'step-5/model.safetensors');
  expect(picked).toEqual({ kind: 'folder', name: 'run' });
  expect([...files].map(([name, file]) => [name, file.webkitRelativePath])).toEqual(
    own.map((name) => [name, `run/${name}`]),
  );
  expect(folder('step-5/config.json').fault).toContain('Choose the folder that holds it');
  expect(folder('config.json', 'q4.gguf').picked).toEqual({ kind: 'file', name: 'q4.gguf' });
});
