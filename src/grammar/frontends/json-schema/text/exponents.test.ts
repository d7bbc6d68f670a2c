import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Grammar } from '../../../index.ts';
import { compare, isMultiple, parseDecimal } from '../values/decimal.ts';

test.each<[schema: object, accepted: string[], rejected: string[]]>([
  [{ minimum: 0 }, ['2.5e-8', '1e-05', '12345e-9', '1E+16'], ['-1e-05', '1e309']],
  [{ exclusiveMinimum: 0 }, ['2.5e-8', '5e-324', '1.7e308'], ['0e0', '1e-400', '1.8e308']],
  [{ minimum: 0, maximum: 1 }, ['1e0', '25e-2', '0.5E-03', '0E-8'], ['1.01e0', '2e-0', '101e-2', '1e1']],
  [{ multipleOf: 1e-8 }, ['1.234e-05', '1.0e-8', '-3e2'], ['1.2345e-05', '9e-9']],
  [{ not: { type: 'integer' } }, ['1e-05', '1.25e1'], ['1.20e1', '1e2']],
  [{ enum: [1e-7, 0.5, 6.02e23] }, ['1e-7', '1e-07', '0.0000001', '6.02e+23'], ['1e-6', '6.02e22']],
])('%j takes exponents', (schema, accepted, rejected) => {
  const grammar = Grammar.fromJsonSchema(schema, { whitespace: 'spaced' });
  expect([...accepted, ...rejected].filter((text) => grammar.accepts(text))).toEqual(accepted);
});

test('a number with an exponent is accepted exactly when it is valid', () => {
  const mantissas = ['1', '1.0', '1.25', '2', '2.5', '2.50', '2.51', '7.5', '9.99'];
  const texts = (list: string[]) =>
    list.flatMap((digits) =>
      [-3, -2, -1, 0, 1, 2].flatMap((power) => [`${digits}e${power}`, `-${digits}E${power}`]),
    );
  const [usual, shifted] = [texts(mantissas), texts(['0.25', '0.1', '10', '25.1', '250', '999'])];
  const number = fc.constantFrom(0, ...usual.map(Number));
  const schemas = fc.record(
    { minimum: number, maximum: number, multipleOf: fc.constantFrom(0.01, 0.25, 0.03, 2, 50) },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(schemas, (schema) => {
      const { minimum = -1e9, maximum = 1e9, multipleOf } = schema;
      fc.pre(maximum - minimum > 2 * (multipleOf ?? 0));
      const grammar = Grammar.fromJsonSchema(schema);
      const isValid = (text: string) =>
        compare(parseDecimal(text), parseDecimal(minimum)) >= 0 &&
        compare(parseDecimal(text), parseDecimal(maximum)) <= 0 &&
        (!multipleOf || isMultiple(parseDecimal(text), parseDecimal(multipleOf)));
      const tried = multipleOf ? usual : [...usual, ...shifted];
      expect(tried.filter((text) => grammar.accepts(text))).toEqual(tried.filter(isValid));
    }),
    { numRuns: Number(process.env.FUZZ_RUNS ?? 60), seed: 1 },
  );
});
