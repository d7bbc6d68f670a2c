import { expect, it } from 'vitest';
import { Grammar, Matcher, Vocabulary } from './index.ts';

const json = { model: { type: 'BPE', vocab: { a: 0, b: 1, end: 2 } }, decoder: { type: 'ByteLevel' } };
const text = JSON.stringify(json);
const matcherOf = (size?: number) =>
  new Matcher(Grammar.fromRegex('a'), Vocabulary.fromTokenizerJson(json, { eog: [2], size }));

it('takes ids as bigints', () => {
  const vocabulary = Vocabulary.fromTokenizerJson(json, { eog: [2n] });
  const matcher = matcherOf();
  expect([1n, 2n ** 64n, 0n].map((id) => matcher.accept(id))).toEqual([false, false, true]);
  expect([vocabulary.isEnd(2n), vocabulary.isControl(0n), ...vocabulary.bytesOf(1n)]).toEqual([
    true,
    false,
    98,
  ]);
});

it.each([text, `\ufeff${text}`, Buffer.from(text), new TextEncoder().encode(text).buffer])(
  'takes tokenizer.json unparsed, and one end token alone',
  (given) => expect(Vocabulary.fromTokenizerJson(given, { eog: 2 }).isEnd(2)).toBe(true),
);

it.each([Float64Array.of(1, 1, 1), [1, 1, 1]])('masks other lists of floats', (logits) => {
  matcherOf().apply(logits);
  expect([...logits]).toEqual([1, -Infinity, -Infinity]);
});

it.each([
  ['not by a string', () => matcherOf().accept('a')],
  ['not by an Array', () => matcherOf().accept([0n])],
  ["Pass the tensor's `data`", () => matcherOf().apply({ dims: [1, 3], data: new Float32Array(3) })],
  ['not a Uint16Array', () => matcherOf().apply(new Uint16Array(3))],
  ['not an Array', () => matcherOf().apply([[1, 1, 1]])],
  ['not undefined', () => matcherOf().apply()],
  ['2000 logits for 1000 tokens', () => matcherOf(1000).apply(new Float32Array(2000))],
  ['No path or URL is read', () => Vocabulary.fromTokenizerJson('./tokenizer.json', { eog: 2 })],
  ['Await it', () => Vocabulary.fromTokenizerJson(Promise.resolve(json), { eog: 2 })],
  ['not a tokenizer', () => Vocabulary.fromTokenizerJson({ ...json, encode: () => [] }, { eog: 2 })],
  ['no `model.vocab`', () => Vocabulary.fromTokenizerJson(null, { eog: 2 })],
  ['`eos_token_id`, not undefined', () => Vocabulary.fromTokenizerJson(json)],
  ['`eos_token_id`, not a string', () => Vocabulary.fromTokenizerJson(json, { eog: ['end'] })],
])('says %j', (message, attempt) => expect(attempt).toThrow(message));
