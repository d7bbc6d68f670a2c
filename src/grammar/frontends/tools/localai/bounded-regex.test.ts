import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BoundedRegex } from './bounded-regex.ts';

const found = (regex: RegExp, text: string) =>
  new BoundedRegex(regex).matchesIn(text).map(({ from, to, groups }) => [from, to, groups.get('name') ?? '']);

test('finds what RegExp finds', () => {
  const atom = fc.constantFrom('a', 'b', '.', '[^a]', '\\s', '(?:a|ab)', '(?:b|a\\s)', '(ab)');
  const count = fc.constantFrom('', '', '?', '??', '*', '*?', '+', '+?', '{2}', '{1,3}?');
  const assertion = fc.constantFrom('^', '$', '\\b', '(?=a)', '(?!b)', '(?<=a)', '(?<![^])', '(?<!a+b)');
  const item = fc.oneof(
    fc.tuple(atom, count).map(([a, b]) => a + b),
    assertion,
  );
  const part = fc.array(item, { maxLength: 3 }).map((items) => items.join(''));
  const text = fc.string({ unit: fc.constantFrom('a', 'b', 'A', ' ', '\n'), maxLength: 12 });
  const flags = fc.constantFrom('', 's', 'i', 'm');
  const agrees = fc.property(part, part, part, flags, text, (before, name, after, flags, text) => {
    const regex = new RegExp(`${before}(?<name>${name})${after}`, flags);
    const matches = [...text.matchAll(new RegExp(regex, `g${flags}`))];
    expect(found(regex, text)).toEqual(
      matches.map(({ 0: all, index, groups }) => [index, index + all.length, groups?.name]),
    );
  });
  fc.assert(agrees, { seed: 1, numRuns: 3000 });
});

test('repeats a named group', () => {
  expect(found(/<(?<name>\w+)>.*?<\/\k<name>>/, '<f>1</g></f>')).toEqual([[0, 12, 'f']]);
});

test('answers where RegExp would backtrack without end', () => {
  expect(found(/(?<name>(a+)+)b/, `${'a'.repeat(5000)} ab`)).toEqual([[5001, 5003, 'a']]);
});

test('refuses a search that passes the limit on steps', () => {
  expect(() => found(/(?<name>(a+)+)\k<name>b/, 'a'.repeat(60))).toThrow(
    expect.objectContaining({ diagnostics: [expect.objectContaining({ code: 'limit_response_regex' })] }),
  );
});
