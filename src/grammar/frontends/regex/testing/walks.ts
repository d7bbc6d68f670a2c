import { regularTerm } from '../../../automata/compile.ts';
import { edgesOf } from '../../../automata/terms/derivatives.ts';
import { isLive } from '../../../automata/terms/liveness.ts';
import { TermPool } from '../../../automata/terms/term-pool.ts';
import type { Expression } from '../../../ir/expression.ts';

/**
 * Follows a regular expression as a model would, one allowed character for each number in `picks`,
 * then takes a shortest way out. Gives every sentence that it passes, and throws at a dead end.
 */
export function walker(expression: Expression): (picks: readonly number[]) => string[] {
  const pool = new TermPool();
  const start = regularTerm(pool, expression);
  const exits = (term: typeof start) => edgesOf(pool, term).filter(({ target }) => isLive(pool, target));
  return (picks) => {
    pool.meter.startOperation();
    if (!isLive(pool, start)) return [];
    const sentences: string[] = [];
    let [term, text] = [start, ''];
    for (const pick of picks) {
      const edges = exits(term);
      if (edges.length === 0) break;
      if (term.nullable) sentences.push(text);
      const { from, to, target } = edges[pick % edges.length];
      const offset = [0, to - from, (pick >> 10) % (to - from + 1)][(pick >> 8) % 3];
      [term, text] = [target, text + String.fromCodePoint(from + offset)];
    }
    const ways = new Map([[term, text]]);
    for (const [place, way] of ways) {
      if (place.nullable) return [...sentences, way];
      for (const { from, target } of exits(place)) {
        if (!ways.has(target)) ways.set(target, way + String.fromCodePoint(from));
      }
    }
    throw new Error(`${JSON.stringify(text)} is allowed, but begins no sentence.`);
  };
}
