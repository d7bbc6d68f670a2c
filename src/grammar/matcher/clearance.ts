import { edgesOf } from '../automata/terms/derivatives.ts';
import { isLive } from '../automata/terms/liveness.ts';
import type { Term } from '../automata/terms/term.ts';
import type { TermPool } from '../automata/terms/term-pool.ts';
import {
  classesBetween,
  classesWithin,
  LOWER_CASE_CLASSES,
  WORD_CLASSES,
} from '../vocabulary/char-classes.ts';

/** No token is longer. */
const ANY_LENGTH = 0xffff;
/** Few words are longer than a counter has states within this. */
const MOST_STATES = 24;

/** Any text of up to `length` characters of these classes is the start of a match. */
export interface Clearance {
  readonly classes: number;
  readonly length: number;
}

/** From the characters that lead back to the term. */
export function loopClearance(pool: TermPool, term: Term): Clearance {
  return {
    classes: classesWithin(edgesOf(pool, term).filter(({ target }) => target === term)),
    length: ANY_LENGTH,
  };
}

/** From the states that words lead to, as in a counter or a search for some text. It takes longer to find. */
export function wordClearance(pool: TermPool, term: Term): Clearance {
  const reached = new Set([term]);
  let classes = WORD_CLASSES;
  let length = 0;
  for (let states = [term]; states.length > 0; length++) {
    const edges = states.map((state) => edgesOf(pool, state).filter(({ target }) => isLive(pool, target)));
    const taken = edges.reduce((common, ofState) => common & classesWithin(ofState), classes);
    if (~taken & LOWER_CASE_CLASSES) return { classes, length };
    classes = taken;
    states = [];
    for (const { from, to, target } of edges.flat())
      if (!reached.has(target) && classesBetween(from, to) & classes && reached.add(target))
        states.push(target);
    if (reached.size > MOST_STATES) return { classes, length: length + 1 };
  }
  return { classes, length: ANY_LENGTH };
}
