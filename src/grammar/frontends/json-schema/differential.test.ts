import { Ajv2020 } from 'ajv/dist/2020.js';
import { Validator } from '@cfworker/json-schema';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Grammar, GrammarError, Matcher, Vocabulary } from '../../index.ts';
import { randomSchemas, randomValues, spellings } from './testing/random-schemas.ts';

const options = { numRuns: Number(process.env.FUZZ_RUNS ?? 400), seed: Number(process.env.FUZZ_SEED ?? 1) };
const timeout = 300 * options.numRuns;
const values = fc.sample(randomValues, { numRuns: 120, seed: options.seed });

const ALPHABET = [...'{}[]":,.-0123456789abxtrueflsn'];
const END = ALPHABET.length;
const vocabulary = Vocabulary.fromPieces(
  ALPHABET.map((char) => Uint8Array.of(char.charCodeAt(0))),
  { eog: [END] },
);

/** Random choices under the mask, which can repeat keys and do all that a careless model would. */
function wander(grammar: Grammar, choices: number[]): string | undefined {
  const matcher = new Matcher(grammar, vocabulary);
  let text = '';
  for (const choice of choices) {
    const mask = matcher.mask();
    const allowed = [...Array(END + 1).keys()].filter((id) => mask[id >> 5] & (1 << id));
    const closers = allowed.filter((id) => id === END || '"]},'.includes(ALPHABET[id]));
    const pool = closers.length > 0 && choice % 3 > 0 ? closers : allowed;
    const token = pool[(choice >> 2) % pool.length];
    if (token === END) return text;
    matcher.accept(token);
    text += ALPHABET[token];
  }
}
const walks = fc.sample(fc.array(fc.noBias(fc.nat()), { minLength: 60, maxLength: 60 }), {
  numRuns: 12,
  seed: options.seed,
});

function compare(
  schemas: fc.Arbitrary<object | boolean>,
  judgeOf: (schema: object | boolean) => (value: unknown) => boolean,
) {
  let compiled = 0;
  fc.assert(
    fc.property(schemas, fc.constantFrom('declared', 'fixed', 'any', 'any', 'loose'), (schema, keyOrder) => {
      const isValid = judgeOf(schema);
      let grammar: Grammar;
      try {
        grammar = Grammar.fromJsonSchema(schema, { keyOrder, whitespace: 'compact' });
      } catch (error) {
        const { code } = (error as GrammarError).diagnostics[0];
        if (code === 'schema_unsatisfiable') expect(values.filter(isValid)).toEqual([]);
        else expect(['keyword_unsupported', 'limit_schema_work']).toContain(code);
        return;
      }
      compiled++;
      for (const value of values) {
        expect(
          spellings(value).some((text) => grammar.accepts(text)),
          JSON.stringify(value),
        ).toBe(isValid(value));
      }
      for (const choices of walks) {
        let text;
        try {
          text = wander(grammar, choices);
        } catch (error) {
          // The small alphabet cannot spell every constant.
          expect((error as GrammarError).diagnostics[0].code).toBe('vocabulary_dead_end');
        }
        // Long numbers are rounded when parsed, which is not what is being compared.
        if (text && !/[\d.]{12}|\de/.test(text)) expect(isValid(JSON.parse(text)), text).toBe(true);
      }
    }),
    options,
  );
  expect(compiled).toBeGreaterThan(0.7 * options.numRuns);
}

test('random schemas agree with ajv', { timeout }, () => {
  const ajv = new Ajv2020({ strict: false, validateSchema: false, allErrors: true });
  // Its tracking of evaluated keys is not needed here, and sometimes throws.
  ajv.opts.unevaluated = false;
  compare(randomSchemas(), (schema) => {
    // With no upper bound, its `contains` can pass an empty array on an earlier array's match.
    const bounded = (_: string, part: object) =>
      part && Object.hasOwn(part, 'contains') ? { maxContains: 99, ...part } : part;
    const validate = ajv.compile(JSON.parse(JSON.stringify(schema), bounded));
    return (value) => validate(value) as boolean;
  });
});

// ajv departs from the specification here: it counts every item as evaluated by `contains`, and keys of failed branches.
test('random schemas with unevaluated keywords agree with a second validator', { timeout }, () => {
  compare(randomSchemas(['unevaluatedProperties', 'unevaluatedItems']), (schema) => {
    const validator = new Validator(JSON.parse(JSON.stringify(schema)), '2020-12');
    return (value) => validator.validate(value).valid;
  });
});
