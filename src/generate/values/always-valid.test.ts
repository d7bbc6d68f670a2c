import fc from 'fast-check';
import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { randomSchemas, randomValues } from '../../grammar/frontends/json-schema/testing/random-schemas.ts';
import { GrammarError } from '../../grammar/index.ts';
import { compile } from '../compile-reply.ts';
import { generateMeaning, meaning } from '../testing/meaning-model.ts';

const numRuns = Number(process.env.FUZZ_RUNS ?? 50);
const NOISE = ['"', '\n', '\n  - ', ', ', '}', ']', '{"a": ', '[', 'é😀', '\\', ': ', '-1', 'null', ''];

/** Means a value that is seldom valid, and now and then something else altogether. */
const models = fc.tuple(randomValues, fc.boolean(), fc.nat()).map(([value, isYaml, seed]) => {
  const goOn = meaning(isYaml ? stringify(value) : JSON.stringify(value, null, seed % 3));
  return (output) =>
    (seed + output.length ** 2) % 7 === 0 ? NOISE[(seed + output.length) % NOISE.length] : goOn(output);
});
const settings = fc.record({
  temperature: fc.constantFrom(0, 0.8),
  maxTokens: fc.constantFrom(25, 120),
  nProbs: fc.constantFrom(undefined, undefined, 1),
});

async function unlessRefused(run) {
  return run().catch(
    (error) =>
      fc.pre(!(error instanceof GrammarError || error.code === 'limit_too_small')) ?? Promise.reject(error),
  );
}

it('ends with a valid answer, whatever the model means', async () => {
  const options = fc.constantFrom(
    {},
    { as: 'yaml' },
    { whitespace: 'indented' },
    { whitespace: 'flexible', extraProperties: 'allow' },
  );
  const property = fc.asyncProperty(
    randomSchemas(),
    options,
    models,
    settings,
    async (schema, schemaOptions, means, fields) => {
      const { text, deltas, tokens } = await unlessRefused(() =>
        generateMeaning(means, { schema, schemaOptions, ...fields }),
      );
      expect(compile({ kind: 'schema', source: schema, options: schemaOptions }).accepts(text)).toBe(true);
      expect(deltas.join('')).toBe(text);
      if (tokens) expect(Buffer.from(tokens.flatMap(({ bytes }) => bytes)).toString()).toBe(text);
    },
  );
  await fc.assert(property, { numRuns, seed: Number(process.env.FUZZ_SEED ?? 1) });
}, 600_000);

it('ends with a valid call in every syntax, whatever the model means', async () => {
  const formats = fc.constantFrom('generic', 'hermes', 'lfm2', 'gemma-4', 'qwen-xml');
  const property = fc.asyncProperty(
    randomSchemas(),
    formats,
    models,
    settings,
    async (a, toolFormat, means, fields) => {
      const parameters = { type: 'object', properties: { a, b: { type: 'integer' } }, required: ['a'] };
      const tools = ['find', 'finder'].map((name) => ({ type: 'function', function: { name, parameters } }));
      const request = {
        ...fields,
        tools,
        toolFormat,
        toolChoice: 'required',
        maxTokens: 100 + fields.maxTokens,
      };
      const { toolCalls } = await unlessRefused(() => generateMeaning(means, request));
      const judge = compile({
        kind: 'schema',
        source: parameters,
        options: { whitespace: 'flexible', keyOrder: 'any' },
      });
      expect(toolCalls.map(({ argumentsText }) => judge.accepts(argumentsText))).toEqual([true]);
    },
  );
  await fc.assert(property, { numRuns, seed: Number(process.env.FUZZ_SEED ?? 1) });
}, 600_000);
