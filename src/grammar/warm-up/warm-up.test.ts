import { expect, it } from 'vitest';
import { writeJson } from '../frontends/tools/syntaxes/json.ts';
import { ENGINE_SCHEMA_OPTIONS, Grammar, Matcher, Vocabulary } from '../index.ts';
import { cacheOf } from '../vocabulary.ts';
import { examples } from './examples.ts';

it('has only examples that fit their schemas, so that each is followed to its end', () => {
  for (const [schema, value] of examples())
    expect(Grammar.fromJsonSchema(schema, ENGINE_SCHEMA_OPTIONS).accepts(writeJson(value))).toBe(true);
});

it.each([0, 0x40])('is done by default and changes no mask, with the bytes from %i up', (lowest) => {
  const pieces = Array.from({ length: 12_000 }, (_, id) =>
    id < 256 ? Uint8Array.of(Math.max(id, lowest)) : Uint8Array.of(Math.max(32 + (id % 96), lowest), id >> 7),
  );
  const [warm, cold] = [undefined, false].map((warmUp) => Vocabulary.fromPieces(pieces, { eog: 0, warmUp }));
  expect([cacheOf(warm).epoch > 0, cacheOf(cold).epoch > 0]).toEqual([true, false]);
  const grammar = Grammar.fromJsonSchema({});
  expect(new Matcher(grammar, warm).mask()).toEqual(new Matcher(grammar, cold).mask());
});

it('stops once a small cache has had to drop what it learnt', () => {
  const pieces = Array.from({ length: 12_000 }, (_, id) =>
    id < 256 ? Uint8Array.of(id) : Uint8Array.of(32 + (id % 96), id >> 7),
  );
  const { epoch } = cacheOf(Vocabulary.fromPieces(pieces, { eog: 0, cacheBytes: 100_000 }));
  expect(epoch).toBeGreaterThan(0);
  expect(epoch).toBeLessThan(10);
});
