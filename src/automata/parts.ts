import { edgesOf } from './derivatives.ts';
import { Kind, Trait, type Term } from './term.ts';
import type { TermPool } from './term-pool.ts';

/** Deeper terms are taken apart by the parser, so that derivatives never recurse far. */
const DEEPEST_PART = 60;
/** A repeated item that starts in fewer ways, as with a separator, seldom repeats within one token. */
const FEWEST_LOOP_STARTS = 10;

/**
 * A part is a term that is matched by its own automaton, with no help from the parser. Parts are
 * small, so that many grammars have the same ones and can share their masks.
 */
export function isPart(pool: TermPool, term: Term): boolean {
  return (term.isPart ??= decide(pool, term));
}

function decide(pool: TermPool, term: Term): boolean {
  const { kind, items } = term;
  if (kind !== Kind.Cat && kind !== Kind.Or && kind !== Kind.Repeat) return kind !== Kind.Call;
  if (term.depth > DEEPEST_PART || !term.regular) return false;
  if (kind !== Kind.Repeat) return term.narrow;
  const [item] = items;
  if (item.kind === Kind.Chars || item.narrow) return true;
  if (!(item.traits & Trait.Unquoted)) return false;
  return edgesOf(pool, item).reduce((count, { from, to }) => count + to - from + 1, 0) >= FEWEST_LOOP_STARTS;
}
