import { describe, expect, test } from 'vitest';
import { grammarOf } from '../../grammar/grammar.ts';
import { compiled } from '../check/compiled.ts';
import { examples } from './index.ts';

describe.each(examples)('$title', ({ constraint, matches, fails }) => {
  test('has no problems, and its test strings say the truth', async () => {
    const { ruleSet, diagnostics } = await compiled(constraint);
    const grammar = grammarOf(ruleSet, () => []);
    expect(diagnostics.filter(({ severity }) => severity !== 'info')).toEqual([]);
    expect(Math.min(matches.length, fails.length)).toBeGreaterThan(0);
    expect([...matches, ...fails].filter((text) => grammar.accepts(text))).toEqual(matches);
  });
});
