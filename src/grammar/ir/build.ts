import { ANY_CHAR, charSet, type CharRange, type CharSet } from './char-set.ts';
import { EMPTY, NOTHING, type Deferred, type Domain, type Expression, type Rule } from './expression.ts';
import { listOf } from './list-of.ts';
import { JSON_QUOTING } from './quoting.ts';

// Constructors for front ends. They drop what is plainly empty or dead, and take a string for a literal.

/** Among fewer options, a scan finds a repeat sooner than a set is made. */
const MOST_COMPARED = 16;

export type Piece = Expression | string;

export function literal(text: string): Expression {
  return text === '' ? EMPTY : { kind: 'literal', text };
}

function expressionOf(piece: Piece): Expression {
  return typeof piece === 'string' ? literal(piece) : piece;
}

export function chars(set: CharSet): Expression {
  return set.length === 0 ? NOTHING : { kind: 'chars', set };
}

/** One character of a class, written as between brackets but with no escapes: `anyOf('a-z_')`. */
export function anyOf(ranges: string): Expression {
  const bounds = (match: RegExpExecArray): CharRange => [
    match[1].codePointAt(0) as number,
    (match[2] ?? match[1]).codePointAt(0) as number,
  ];
  return chars(charSet(Array.from(ranges.matchAll(/(.)(?:-(.))?/gsu), bounds)));
}

/** `slice` drops the spare room that `push` leaves, which a large grammar would keep a million times. */
function joined(
  kind: 'sequence' | 'choice' | 'intersection',
  items: Expression[],
  ifNone: Expression,
): Expression {
  if (items.length > 1) return { kind, items: items.slice() };
  return items.length === 1 ? items[0] : ifNone;
}

export function sequence(pieces: readonly Piece[]): Expression {
  const items = listOf<Expression>();
  for (let i = 0; i < pieces.length; i++) {
    const item = expressionOf(pieces[i]);
    if (item === NOTHING) return item;
    if (item !== EMPTY) items.push(item);
  }
  return joined('sequence', items, EMPTY);
}

export function choice(pieces: readonly Piece[]): Expression {
  const items = listOf<Expression>();
  const seen = pieces.length > MOST_COMPARED ? new Set<Expression>() : undefined;
  for (let i = 0; i < pieces.length; i++) {
    const item = expressionOf(pieces[i]);
    if (item !== NOTHING && (seen ? seen.size < seen.add(item).size : !items.includes(item)))
      items.push(item);
  }
  return joined('choice', items, NOTHING);
}

export function repeat(piece: Piece, min = 0, max = Infinity): Expression {
  const item = expressionOf(piece);
  if (min > max || (item === NOTHING && min > 0)) return NOTHING;
  if (max === 0 || item === EMPTY || item === NOTHING) return EMPTY;
  return min === 1 && max === 1 ? item : { kind: 'repeat', item, min, max };
}

export function optional(piece: Piece): Expression {
  return repeat(piece, 0, 1);
}

export const ANY_CHARACTER = chars(ANY_CHAR);
export const ANY_TEXT = repeat(ANY_CHARACTER);

export function intersection(conditions: readonly Expression[]): Expression {
  const items = listOf<Expression>();
  for (const condition of conditions) {
    for (const item of condition.kind === 'intersection' ? condition.items : listOf(condition))
      if (item !== ANY_TEXT && !items.includes(item)) items.push(item);
  }
  return items.includes(NOTHING) ? NOTHING : joined('intersection', items, ANY_TEXT);
}

export function complement(item: Expression): Expression {
  if (item.kind === 'complement') return item.item;
  return item === NOTHING ? ANY_TEXT : item === ANY_TEXT ? NOTHING : { kind: 'complement', item };
}

export function quoted(item: Expression, quoting = JSON_QUOTING): Expression {
  return item === NOTHING ? NOTHING : { kind: 'quoted', item, quoting };
}

export function reference(rule: Rule): Expression {
  return { kind: 'reference', rule };
}

export function distinct(item: Expression, domain: Domain): Expression {
  return item === NOTHING ? NOTHING : { kind: 'distinct', item, domain };
}

export function scope(item: Expression, withoutMemory: () => Expression): Expression {
  return item === NOTHING ? NOTHING : { kind: 'scope', item, withoutMemory };
}

export function deferred(standIn: Expression, build: () => Expression): Deferred {
  let expansion: Expression | undefined;
  return { kind: 'deferred', standIn, steps: 0, expand: () => (expansion ??= build()) };
}
