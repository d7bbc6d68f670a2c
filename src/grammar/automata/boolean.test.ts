import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Expression } from '../ir/expression.ts';
import { compile } from './compile.ts';
import { Tracker } from './memory/tracker.ts';
import { TermPool } from './terms/term-pool.ts';

const LONGEST = 5;
const letters: Expression = { kind: 'chars', set: [97, 98] };
const texts = [''];
for (const text of texts) if (text.length < LONGEST) texts.push(`${text}a`, `${text}b`);

const { expression } = fc.letrec<{ expression: Expression }>((tie) => ({
  expression: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom<Expression>(
      letters,
      ...['', 'a', 'b', 'ab'].map((text) => ({ kind: 'literal', text }) as const),
    ),
    fc.record({
      kind: fc.constantFrom('sequence', 'choice', 'intersection'),
      items: fc.array(tie('expression'), { minLength: 2, maxLength: 2 }),
    }),
    fc.record({ kind: fc.constant('complement'), item: tie('expression') }),
    fc.record({
      kind: fc.constant('repeat'),
      item: tie('expression'),
      min: fc.nat(2),
      max: fc.constantFrom(2, 3, Infinity),
    }),
  ),
}));

/** The sentences among `texts`, straight from the definitions. */
function language(node: Expression): string[] {
  const join = (heads: string[], tails: string[]) => {
    const joined = new Set(heads.flatMap((head) => tails.map((tail) => head + tail)));
    return texts.filter((text) => joined.has(text));
  };
  const parts = ('items' in node ? node.items : 'item' in node ? [node.item] : []).map(language);
  if (node.kind === 'literal') return [node.text];
  if (node.kind === 'sequence') return parts.reduce(join);
  if (node.kind === 'choice') return texts.filter((text) => parts.some((part) => part.includes(text)));
  if (node.kind === 'intersection') return texts.filter((text) => parts.every((part) => part.includes(text)));
  if (node.kind === 'complement') return texts.filter((text) => !parts[0].includes(text));
  if (node.kind !== 'repeat') return ['a', 'b'];
  const powers = [['']];
  while (powers.length <= Math.min(node.max, LONGEST)) powers.push(join(powers[powers.length - 1], parts[0]));
  return [...new Set(powers.slice(node.min).flat())];
}

test('intersections and complements allow exactly the prefixes of their sentences', () => {
  const bounds: Expression[] = [
    { kind: 'repeat', item: letters, min: 0, max: Infinity },
    { kind: 'repeat', item: { kind: 'chars', set: [0, 0xd7ff, 0xe000, 0x10ffff] }, min: 0, max: LONGEST },
  ];
  fc.assert(
    fc.property(expression, (node) => {
      const tracker = new Tracker();
      const { pool } = tracker;
      const root = { name: 'root', body: { kind: 'intersection', items: [node, ...bounds] } as const };
      const start = tracker.start(
        compile(
          pool,
          { root, source: '' },
          { literal: (text, tail) => pool.text(text, tail), token: () => pool.nothing },
        ),
      );
      const sentences = language(node);
      expect(start.ends).toBe(sentences.includes(''));
      for (const text of texts.slice(1)) {
        const state = tracker.after(start, new TextEncoder().encode(text));
        expect(state !== undefined).toBe(sentences.some((sentence) => sentence.startsWith(text)));
        expect(state?.ends ?? false).toBe(sentences.includes(text));
      }
    }),
    { numRuns: 1500, seed: 1 },
  );
});

test('runs of classes meet in one run of their common characters', () => {
  const pool = new TermPool();
  const run = (from, to, min, max) => pool.repeat(pool.chars([from, to]), min, max);
  expect(pool.and([run(97, 110, 2, Infinity), run(100, 122, 0, 9)])).toBe(run(100, 110, 2, 9));
  expect(pool.and([run(97, 98, 0, 4), run(99, 100, 0, 4)])).toBe(pool.empty);
  expect(pool.and([run(97, 98, 1, 4), run(99, 100, 0, 4)])).toBe(pool.nothing);
  expect(pool.and([run(97, 98, 5, 6), run(97, 98, 0, 4)])).toBe(pool.nothing);
});
