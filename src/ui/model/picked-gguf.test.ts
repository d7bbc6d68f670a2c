import { expect, test } from 'vitest';
import { isGguf, pickGguf } from './picked-gguf.ts';

const pick = (...names) => pickGguf(names.map((name) => new File([''], name)));

test.each([
  ['a.gguf', 'cut short', true],
  ['sha256-0f3a', 'GGUF\x03', true],
  ['a.gbnf', 'root ::= "GGUF"', false],
])('whether %s is a GGUF', async (name, text, expected) => {
  expect(await isGguf(new File([text], name))).toBe(expected);
});

test.each([
  [['smol (1).GGUF'], ['smol (1).gguf']],
  [['qwen3:0.6b #2 100%?'], ['qwen3_0.6b _2 100__.gguf']],
  [['mmproj-f16.gguf', 'a.gguf'], ['a.gguf']],
  [
    ['a-00002-of-00002.gguf', 'a-00001-of-00002.gguf'],
    ['a-00001-of-00002.gguf', 'a-00002-of-00002.gguf'],
  ],
])('%j is stored as %j', (chosen, stored) => {
  const { picked, files } = pick(...chosen);
  expect(picked).toEqual({ kind: 'file', name: stored[0] });
  expect([...files.keys()].sort()).toEqual(stored);
});

test.each([
  [['a-Q4_0.gguf', 'a-Q8_0.gguf'], 'These are 2 models'],
  [['a-00001-of-00003.gguf', 'a-00003-of-00003.gguf'], 'a-00002-of-00003.gguf is missing'],
  [['a-00002-of-00002.gguf'], 'a-00001-of-00002.gguf is missing'],
])('%j is refused', (chosen, words) => {
  expect(pick(...chosen).fault).toContain(words);
});
