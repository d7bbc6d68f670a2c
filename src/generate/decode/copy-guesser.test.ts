import { expect, it } from 'vitest';
import { generateMeaning } from '../testing/meaning-model.ts';
import { toyModel } from '../testing/toy-model.ts';
import { CopyGuesser } from './copy-guesser.ts';

const { vocabulary, encode, jobFor } = toyModel([]);
const guessAfter = (prompt, output, rowCost = 0.5, position = undefined) =>
  String.fromCharCode(
    ...new CopyGuesser(vocabulary, encode(prompt), rowCost).guess(encode(output), position),
  );

it('guesses further the longer the repeat, and the cheaper a guess', () => {
  const prompt = 'abcdefghijklmnopqrstuvwxyz';
  expect(guessAfter(prompt, 'c')).toBe('');
  expect(guessAfter(prompt, 'abc')).toBe('defg');
  expect(guessAfter(prompt, 'abc', 0.9)).toBe('');
  expect(guessAfter(prompt, 'abcdefgh', 0.2)).toBe('ijklmnopqrstuvwx');
});

it('stops guessing where repeats keep breaking off', () => {
  const broken = [...'0123456789'].map((digit) => `abc${digit}`).join('');
  expect(guessAfter('abcdefgh', `${broken}abc`)).toBe('');
});

it('guesses only what the grammar allows', () => {
  const { matcher } = jobFor({ regex: '[a-e]+' }).start;
  for (const token of encode('abc')) matcher.accept(token);
  expect(guessAfter('abcdefgh', 'abc', 0.5, matcher.position)).toBe('de');
});

it.each([{}, { regex: '[a-z ,]+' }, { schema: { type: 'string' } }])(
  'changes only the passes under %j',
  async (fields) => {
    const repeated = 'the same few words, the same few words, the same new words';
    const run = (copyAhead) =>
      generateMeaning(fields.schema ? `"${repeated}"` : repeated, {
        ...fields,
        copyAhead,
        temperature: 1,
        trace: true,
      });
    const [plain, ahead] = [await run(false), await run(true)];
    expect(plain.text).toContain(repeated);
    expect({ ...ahead, usage: undefined }).toEqual({ ...plain, usage: undefined });
    expect(ahead.usage.forwardPasses).toBeLessThan(plain.usage.forwardPasses - 15);
  },
);
