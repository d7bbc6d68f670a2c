import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { Grammar, Matcher, Vocabulary } from '../../grammar/index.ts';
import { allowedIds, utf8 } from '../../grammar/testing/vocabularies.ts';
import { awkwardSchemas } from '../testing/awkward-schemas.ts';
import { isStartOf } from '../testing/is-start-of.ts';
import { yamlSyntax } from './yaml-syntax.ts';

const WORDS = [
  'no',
  'null',
  'true',
  '1.0',
  ': ',
  ' #',
  '- ',
  '\\u0000',
  '\\n',
  '\\ud83d\\udc34',
  '🐴',
  '\x85',
  '\u2028',
  '\ufeff',
  'k'.repeat(100),
];
const pieces = [...Array.from({ length: 256 }, (_, byte) => [byte]), ...WORDS.map(utf8), []];
const END = pieces.length - 1;
const vocabulary = Vocabulary.fromPieces(
  pieces.map((bytes) => Uint8Array.from(bytes)),
  { eog: [END] },
);
const CLOSERS = [END, ...utf8('"\n:')];
const MOST_STEPS = 3000;

/** Picks allowed tokens as a model might, with a taste for tricky words and for ending what is open. */
function walk(grammar: Grammar, picks: Iterator<number>): string | undefined {
  const matcher = new Matcher(grammar, vocabulary);
  const bytes: number[] = [];
  for (let step = 0; step < MOST_STEPS; step++) {
    const allowed = allowedIds(matcher);
    const taste = [(id) => CLOSERS.includes(id), (id) => id > 255][picks.next().value % 4];
    const choices = taste && allowed.some(taste) ? allowed.filter(taste) : allowed;
    const token = choices[picks.next().value % choices.length];
    if (token === END)
      return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(Uint8Array.from(bytes));
    matcher.accept(token);
    bytes.push(...pieces[token]);
  }
}

it('reads every sample and every mask walk back as a valid value, and never takes back a partial one', () => {
  const ajv = new Ajv2020({ strict: false, ownProperties: true });
  const numRuns = 200;
  let walks = 0;
  fc.assert(
    fc.property(awkwardSchemas, fc.noShrink(fc.infiniteStream(fc.noBias(fc.nat()))), (schema, picks) => {
      const grammar = Grammar.fromJsonSchema(schema, { as: 'yaml' });
      const isValid = ajv.compile(schema);
      const walked = [1, 2, 3].flatMap(() => walk(grammar, picks) ?? []);
      walks += walked.length;
      for (const text of [...[1, 2, 3].map((seed) => grammar.sample({ seed })), ...walked]) {
        const value = parse(text);
        expect(isValid(value), JSON.stringify(text)).toBe(true);
        const parsePartial = yamlSyntax.createPartialParser();
        expect(parsePartial(`${text}\n`), JSON.stringify(text)).toEqual(value);
        for (const { index } of text.matchAll(/\n/g)) {
          expect(isStartOf(parsePartial(text.slice(0, index + 2)), value), JSON.stringify(text)).toBe(true);
        }
      }
    }),
    { seed: 1, numRuns },
  );
  expect(walks).toBeGreaterThan(2.5 * numRuns);
});

it.each([
  ['no', undefined],
  ['a: 1', undefined],
  ['- 1234567890123456789\n- "1234567890123456789"\n', [1234567890123456789n, '1234567890123456789']],
  ['- ? a\n  : 1\n  ? b\n  :\n    - - x\n', [{ a: 1, b: [['x']] }]],
  ['a: 1\nb: 2', { a: 1 }],
  ['a: 1\nb:\n  c:\n    - x', { a: 1 }],
  ['- a: "no"\n- b:\n', [{ a: 'no' }]],
])('reads %j as %o so far', (text, value) => {
  expect(yamlSyntax.createPartialParser()(text)).toEqual(value);
});

it('reads each item once, and leaves earlier values as they were', () => {
  const parsePartial = yamlSyntax.createPartialParser();
  const earlier = parsePartial('- a: 1\n- a: 2\n');
  const later = parsePartial('- a: 1\n- a: 2\n  b: 3\n');
  expect([earlier, later]).toEqual([
    [{ a: 1 }, { a: 2 }],
    [{ a: 1 }, { a: 2, b: 3 }],
  ]);
  expect(later[0]).toBe(earlier[0]);
});
