import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { EngineError } from '../../request/engine-error.ts';
import { Grammar, GrammarError, Matcher, type SchemaOptions } from '../../grammar/index.ts';
import { positionOf } from '../../grammar/matcher.ts';
import { printGbnf, randomGrammars } from '../../grammar/testing/random-grammars.ts';
import { compile } from '../compile-reply.ts';
import { toyModel } from '../testing/toy-model.ts';

const ALPHABET = ['a', 'b', 'c', 'é', '🐴'];
const WORDS = [
  'ab',
  'abc',
  'cc',
  'aaaa',
  'é',
  'ba🐴',
  [0x61, 0xc3],
  [0xa9, 0x62],
  [0xf0, 0x9f],
  [0x90, 0xb4],
];
const MOST_STATES_TRIED = 500;
const SCALE = Number(process.env.PROPERTY_SCALE ?? 1);

const settings = fc.record({ seed: fc.nat(), jumpForward: fc.boolean(), temperature: fc.constantFrom(0, 2) });

/** Whether some sentence has at most `budget` tokens, by trying them all. Undefined if they are too many. */
function anySentenceFits(start: Matcher, tokenCount: number, budget: number) {
  let layer = [positionOf(start)];
  const seen = new Set<number>();
  for (let length = 0; !layer.some(({ ends }) => ends); length++) {
    if (length === budget) return false;
    if (seen.size > MOST_STATES_TRIED) return undefined;
    layer = layer
      .flatMap((position) =>
        Array.from({ length: tokenCount }, (_, token) => position.after(token) ?? []).flat(),
      )
      .filter((next) => !seen.has(next.locate().state) && seen.add(next.locate().state));
  }
  return true;
}

describe.each([
  ['text', [], undefined],
  ['token references', [0x61, 0xc3, 0xa9, 256, 256 + WORDS.length], undefined],
  ['a cache that is always full', [0x61], 1],
])('random grammars with %s', (_, tokenIds, cacheBytes) => {
  it('are finished within any limit that a sentence fits', async () => {
    const model = toyModel(WORDS, { cacheBytes });
    const { vocabulary } = toyModel(WORDS);
    const seen = { steered: 0, refused: 0 };
    const limits = fc.integer({ min: 0, max: 12 });
    const grammars = randomGrammars(ALPHABET, tokenIds).map(printGbnf);
    const property = fc.asyncProperty(grammars, limits, settings, async (grammar, maxTokens, fields) => {
      const start = () => new Matcher(Grammar.fromGbnf(grammar), vocabulary);
      try {
        const { text, usage, steered, finishReason, isComplete } = await model.generate({
          grammar,
          maxTokens,
          ...fields,
        });
        expect(usage.outputTokens).toBeLessThanOrEqual(maxTokens);
        // Text alone cannot show a token reference, so there the matcher is the only judge.
        if (!grammar.includes('<[')) expect(Grammar.fromGbnf(grammar).accepts(text)).toBe(true);
        expect(isComplete).toBe(true);
        if (steered) expect(finishReason).toBe('length');
        seen.steered += Number(steered === true);
      } catch (error) {
        if (!(error instanceof EngineError || error instanceof GrammarError)) throw error;
        const code = error instanceof EngineError ? error.code : error.diagnostics[0].code;
        if (code !== 'limit_too_small' && code !== 'vocabulary_dead_end') {
          expect(start).toThrow(GrammarError);
          return;
        }
        const fits = anySentenceFits(start(), vocabulary.size, maxTokens);
        expect(fits).not.toBe(true);
        seen.refused += Number(fits === false);
      }
    });
    await fc.assert(property, { seed: 5, numRuns: (cacheBytes ? 60 : 200) * SCALE });
    expect(Math.min(seen.steered, seen.refused)).toBeGreaterThan(3);
  });
});

const object = (properties: object) => ({ type: 'object', properties, required: Object.keys(properties) });
const SCHEMAS = [
  object({
    name: { type: 'string', minLength: 12, maxLength: 30 },
    tags: { type: 'array', items: { type: 'integer' }, minItems: 2 },
  }),
  object({ when: { type: 'string', format: 'date-time' }, mail: { type: 'string', format: 'email' } }),
  object({ code: { type: 'string', pattern: '^[é🐴]+\\n[a-c]*$', minLength: 5, maxLength: 9 } }),
  object({
    count: { type: 'integer', minimum: 1000, multipleOf: 37 },
    kind: { enum: ['abc', 'ba🐴', null] },
  }),
  { anyOf: [object({ left: { $ref: '#' }, right: { $ref: '#' } }), { type: 'boolean' }] },
  object(Object.fromEntries(Array.from('abcdefghijkl', (key) => [key.repeat(4), { type: 'number' }]))),
  {
    type: 'object',
    minProperties: 1,
    properties: { a: { type: 'array', items: { type: 'string' } }, b: { const: 1 } },
  },
];
const OPTIONS: SchemaOptions[] = [
  {},
  { whitespace: 'flexible', extraProperties: 'allow', keyOrder: 'any' },
  { whitespace: 'indented' },
  { whitespace: 'indented', keyOrder: 'any' },
  { as: 'yaml' },
];

it.each(OPTIONS)(
  'schemas with %j are finished within the shortest limit, or any above it',
  async (options) => {
    const model = toyModel([...WORDS, '": ', '", "', '"}', '{"', '[[', ']]', '\n  ', '00', 'true']);
    for (const schema of SCHEMAS) {
      const request = { schema, schemaOptions: options };
      const { message } = await model.generate({ ...request, maxTokens: 0 }).catch((error) => error);
      const least = Number(/The shortest found takes (\d+)/.exec(message)?.[1]);
      const grammar = compile({ kind: 'schema', source: schema, options });
      const property = fc.asyncProperty(fc.nat(40), settings, async (spare, fields) => {
        const { text, usage } = await model.generate({ ...request, maxTokens: least + spare, ...fields });
        expect(usage.outputTokens).toBeLessThanOrEqual(least + spare);
        expect(grammar.accepts(text)).toBe(true);
      });
      await fc.assert(property, { seed: 5, numRuns: 3 * SCALE, endOnFailure: true });
    }
  },
);
