import fc from 'fast-check';
import { expect, it } from 'vitest';
import { generateMeaning } from '../testing/meaning-model.ts';

const LEXEME = /"(?:[^"\\]|\\.)*(?:"|\\?$)|[{}[\],:]|[^\s{}[\],:"]+/g;
const WHOLE_STRING = /^"(?:[^"\\]|\\.)*"$/;

const space = fc.constantFrom('', '', ' ', ' ', '\n', '\n  ', '\t', '\r\n    ');
const text = fc.string({ unit: fc.constantFrom(...'abZ 7é😀"\\/\n,}:'), maxLength: 12 });

/** A string's lexeme, as the spelling of each UTF-16 unit or whole character. */
const spelt = (value) =>
  fc.array(fc.nat(5), { minLength: 1 }).map((dice) => ({
    value,
    pieces: [...value].map((char, at) =>
      dice[at % dice.length] > 0
        ? JSON.stringify(char).slice(1, -1)
        : char.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    ),
  }));

const numeral = (value) =>
  fc.constantFrom(
    String(value),
    value.toExponential(),
    value.toExponential().toUpperCase(),
    Number.isSafeInteger(value) ? `${value}.0` : String(value),
    Number.isSafeInteger(value) && value !== 0 ? `${value}000e-3` : String(value),
  );

const leaf = (schema, value, lexeme) => lexeme.map((one) => ({ schema, value, lexemes: [one] }));
const joined = (open, members, close) => [
  open,
  ...members.flatMap((member, at) => (at ? [',', ...member] : member)),
  close,
];

/** A schema, a valid value, and the lexemes of one spelling of it. */
const { sample } = fc.letrec((tie) => ({
  sample: fc.oneof({ maxDepth: 3 }, tie('scalar'), tie('object'), tie('array')),
  scalar: fc.oneof(
    text.chain((value) => leaf({ type: 'string' }, value, spelt(value))),
    text.chain((value) => leaf({ type: 'string', maxLength: 12 }, value, spelt(value))),
    text.chain((value) => leaf({ enum: [`${value}a`, value, `b${value}`] }, value, spelt(value))),
    fc
      .integer({ min: -999, max: 2500 })
      .chain((value) => leaf({ type: 'integer', minimum: -999, maximum: 2500 }, value, numeral(value))),
    fc
      .constantFrom(2.5e-8, 0.125, 1234.5, 3, 6e21)
      .chain((value) => leaf({ type: 'number', minimum: 0 }, value, numeral(value))),
    fc
      .constantFrom(true, false, null)
      .chain((value) => leaf({ type: ['boolean', 'null'] }, value, fc.constant(String(value)))),
  ),
  array: fc.array(tie('sample'), { maxLength: 3 }).map((items) => ({
    schema: { type: 'array', items: { anyOf: [...items.map(({ schema }) => schema), { type: 'null' }] } },
    value: items.map(({ value }) => value),
    lexemes: joined(
      '[',
      items.map(({ lexemes }) => lexemes),
      ']',
    ),
  })),
  object: fc
    .shuffledSubarray(['a', 'ab', 'b/é', 'c d'])
    .chain((keys) => fc.tuple(...keys.map((key) => fc.tuple(spelt(key), tie('sample'), fc.boolean()))))
    .map((members) => {
      const required = members.filter(([, , isRequired]) => isRequired);
      const declared = [...members.filter((member) => !required.includes(member)).reverse(), ...required];
      const properties = {
        unused: { type: 'string' },
        ...Object.fromEntries(declared.map(([key, { schema }]) => [key.value, schema])),
      };
      const own = { type: 'object', properties, required: required.map(([key]) => key.value) };
      // It takes any spelling of the first value, and then nothing that the model means.
      const first = members.slice(0, 1).map(([key]) => [key.value, { type: ['string', 'number'] }]);
      const decoy = { type: 'object', properties: { ...Object.fromEntries(first), z: {} }, required: ['z'] };
      return {
        schema: members.length % 2 === 0 ? { anyOf: [own, decoy] } : own,
        value: Object.fromEntries(members.map(([key, { value }]) => [key.value, value])),
        lexemes: joined(
          '{',
          members.map(([key, { lexemes }]) => [key, ':', ...lexemes]),
          '}',
        ),
      };
    }),
}));

/** Goes on with its own spelling from wherever the output has got to in its value, however that was spelt. */
const meaningOf = (lexemes, spaces) => (output) => {
  const own = lexemes.map((lexeme) => (lexeme.pieces ? `"${lexeme.pieces.join('')}"` : lexeme));
  const gap = (at) => spaces[at % spaces.length];
  const from = (start) =>
    own
      .slice(start)
      .map((lexeme, at) => gap(start + at) + lexeme)
      .join('');
  const written = output.match(LEXEME) ?? [];
  const [index, last = '{'] = [written.length - 1, written.at(-1)];
  if (last[0] === '"' && !WHOLE_STRING.test(last)) {
    const [, body, partial] = /^"((?:[^\\]|\\[^u]|\\ud8..\\u....|\\u(?!d8)....)*)(.*)$/s.exec(last);
    const rest = lexemes[index]?.pieces?.slice([...JSON.parse(`"${body}"`)].length).join('');
    return rest?.startsWith(partial) ? `${rest.slice(partial.length)}"${from(index + 1)}` : undefined;
  }
  const trailing = output.slice(output.trimEnd().length);
  if (/^[^"{}[\],:]/.test(last) && own[index]?.startsWith(last) && !trailing)
    return own[index].slice(last.length) + from(index + 1);
  const next = from(index + 1);
  return next.startsWith(trailing) ? next.slice(trailing.length) : next.trimStart();
};

it('gives a model the valid value that it means, in whatever JSON it would spell it', async () => {
  const whitespace = fc.constantFrom('spaced', 'spaced', 'compact', 'indented', 'flexible');
  await fc.assert(
    fc.asyncProperty(
      sample,
      fc.array(space, { minLength: 1 }),
      whitespace,
      async ({ schema, value, lexemes }, spaces, whitespace) => {
        const result = await generateMeaning(meaningOf(lexemes, spaces), {
          schema,
          schemaOptions: { whitespace },
        });
        expect({ value: JSON.parse(result.text), overruled: result.overruled }).toEqual({
          value,
          overruled: [],
        });
        expect(result.deltas.join('')).toBe(result.text);
      },
    ),
    { numRuns: Number(process.env.FUZZ_RUNS ?? 150), seed: Number(process.env.FUZZ_SEED ?? 1) },
  );
}, 600_000);
