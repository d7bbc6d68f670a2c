import { ANY_CHAR, charSet, type CharRange, type CharSet } from './char-set.ts';
import { EMPTY, NOTHING, type Deferred, type Domain, type Expression, type Rule } from './expression.ts';
import { JSON_QUOTING } from './quoting.ts';

// Constructors for front ends. They drop what is plainly empty or dead, and take a string for a literal.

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

/** `slice` drops the spare room that `filter` leaves, which a large grammar would keep a million times. */
function without(items: Expression[], unwanted: Expression): Expression[] {
  return items.includes(unwanted) ? items.filter((item) => item !== unwanted).slice() : items;
}

export function sequence(pieces: readonly Piece[]): Expression {
  const items = without(pieces.map(expressionOf), EMPTY);
  if (items.includes(NOTHING)) return NOTHING;
  return items.length > 1 ? { kind: 'sequence', items } : (items[0] ?? EMPTY);
}

export function choice(pieces: readonly Piece[]): Expression {
  const items = without([...new Set(pieces.map(expressionOf))], NOTHING);
  return items.length > 1 ? { kind: 'choice', items } : (items[0] ?? NOTHING);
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
  const all = conditions.flatMap((item) => (item.kind === 'intersection' ? item.items : [item]));
  const items = [...new Set(all)].filter((item) => item !== ANY_TEXT);
  if (items.includes(NOTHING)) return NOTHING;
  return items.length > 1 ? { kind: 'intersection', items } : (items[0] ?? ANY_TEXT);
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
