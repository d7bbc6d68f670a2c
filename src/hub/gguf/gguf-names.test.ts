import { expect, test } from 'vitest';
import { chooseModel, partNames, tagOf } from './gguf-names.ts';
import { plainAddress } from '../model-address.ts';

const NAMES = [
  'mmproj-M-F16.gguf',
  'M.imatrix.gguf',
  'M-BF16.gguf',
  'M-F16.gguf',
  'M-IQ4_XS.gguf',
  'M-Q2_K_L.gguf',
  'M-Q2_K.gguf',
  'M-UD-Q4_K_XL.gguf',
  'm.q4_k_m.gguf',
  'Q8_0/M-Q8_0-00002-of-00002.gguf',
  'Q8_0/M-Q8_0-00001-of-00002.gguf',
];

test.each([
  [undefined, 'm.q4_k_m.gguf'],
  ['F16', 'M-F16.gguf'],
  ['bf16', 'M-BF16.gguf'],
  ['Q2_K', 'M-Q2_K.gguf'],
  ['UD-Q4_K_XL', 'M-UD-Q4_K_XL.gguf'],
  ['Q4_K_XL', 'M-UD-Q4_K_XL.gguf'],
  ['Q8_0', 'Q8_0/M-Q8_0-00001-of-00002.gguf'],
  ['Q4_K', undefined],
  ['imatrix', undefined],
])('the tag %s stands for %s', (tag, name) => {
  expect(chooseModel(NAMES, tag)).toBe(name);
});

test('with no tag and no usual quantisation, the first model is taken, and never a projector', () => {
  expect(chooseModel(NAMES.slice(0, 5), undefined)).toBe('M-BF16.gguf');
});

test('a file whose quantisation leads to another is tagged by its name', () => {
  const names = ['small-Q4_0.gguf', 'large-Q4_0.gguf'];
  expect(names.map((name) => tagOf(name, names))).toEqual(['Q4_0', 'large-Q4_0.gguf']);
});

test('any part names all the parts', () => {
  expect(partNames('a-00002-of-00002.gguf')).toEqual(['a-00001-of-00002.gguf', 'a-00002-of-00002.gguf']);
  expect(partNames('a-00003-of-00002.gguf')).toEqual(['a-00003-of-00002.gguf']);
});

test.each([
  ['hf.co/me/m:Q4_0', 'me/m:Q4_0'],
  ['https://huggingface.co/me/m:Q4_0', 'me/m:Q4_0'],
  ['hf.co/me/m', 'me/m'],
  ['https://huggingface.co/me/m/blob/main/a%20b.gguf', 'me/m:a b.gguf'],
  ['https://huggingface.co/me/m/resolve/main/q/a.gguf?download=true', 'me/m:q/a.gguf'],
  ['https://huggingface.co/me/m/blob/v2/a.gguf', 'https://huggingface.co/me/m/resolve/v2/a.gguf'],
  ['https://huggingface.co/me/m?show_file_info=a.gguf', 'me/m:a.gguf'],
  ['https://huggingface.co/me/m/tree/v2', 'https://huggingface.co/me/m/resolve/v2/'],
])('%s is %s', (pasted, address) => {
  expect(plainAddress(pasted)).toBe(address);
});
