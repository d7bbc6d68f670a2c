import { charCount, type CharSet } from '../../ir/char-set.ts';
import { edgesOf } from './derivatives.ts';
import { TermKind, Trait, type Term } from './term.ts';
import type { TermPool } from './term-pool.ts';

/** Deeper terms are taken apart by the parser, so that derivatives never recurse far. */
const DEEPEST_PART = 60;
/** A repeated item that starts in fewer ways, as with a separator, seldom repeats within one token. */
const FEWEST_LOOP_STARTS = 10;
const MOST_BLANKS = 4;

/**
 * A part is a term that is matched by its own automaton, with no help from the parser. Parts are
 * small, so that many grammars have the same ones and can share their masks.
 */
export function isPart(pool: TermPool, term: Term): boolean {
  return (term.isPart ??= decide(pool, term));
}

function decide(pool: TermPool, term: Term): boolean {
  const { kind, items } = term;
  if (kind !== TermKind.Cat && kind !== TermKind.Or && kind !== TermKind.Repeat)
    return kind !== TermKind.Call;
  if (term.depth > DEEPEST_PART || !term.regular) return false;
  if (kind === TermKind.Repeat) return loopsAsPart(pool, items[0]);
  if (term.narrow) return true;
  if (kind === TermKind.Or) return false;
  return term.lead >= 0 ? endsInPart(pool, term) : isPunctuation(term);
}

/** A loop is one part where a single token may hold several of its rounds. */
function loopsAsPart(pool: TermPool, item: Term): boolean {
  if (item.kind === TermKind.Chars || item.narrow) return true;
  if (!(item.traits & Trait.Unquoted)) return false;
  const startCount = edgesOf(pool, item).reduce((count, { from, to }) => count + to - from + 1, 0);
  return startCount >= FEWEST_LOOP_STARTS;
}

/** Fixed characters before a part, as in a key and its colon, need no parser in between. */
function endsInPart(pool: TermPool, term: Term): boolean {
  // A loop, since a literal is a chain as long as its text.
  const chain: Term[] = [];
  let rest = term;
  while (rest.kind === TermKind.Cat && rest.lead >= 0 && rest.isPart === undefined && !rest.narrow) {
    chain.push(rest);
    rest = rest.items[1];
  }
  const answer = isPart(pool, rest);
  for (const link of chain) link.isPart = answer;
  return answer;
}

function isBlanks({ kind, items }: Term): boolean {
  return (
    kind === TermKind.Repeat &&
    items[0].kind === TermKind.Chars &&
    charCount(items[0].payload as CharSet) <= MOST_BLANKS
  );
}

/** Whether a part starts with optional blanks. */
export function takesBlanks(part: Term): boolean {
  return isBlanks(part) || (part.kind === TermKind.Cat && isBlanks(part.items[0]));
}

/** One character with blanks before it, and perhaps after: the same few serve every schema. */
function isPunctuation({ items }: Term): boolean {
  const mark = items[1];
  return isBlanks(items[0]) && mark.lead >= 0 && (mark.kind === TermKind.Chars || isBlanks(mark.items[1]));
}
