import { ANY_TEXT, choice, repeat, sequence } from '../../ir/build.ts';
import { EMPTY, NOTHING, type Expression, type Span } from '../../ir/expression.ts';
import { emptyPart, isNullable } from './nullable.ts';
import { plainExpression, plainSequence } from './plain.ts';
import type { Tree } from './tree.ts';

/** What a tree matches, sorted by the ends of the text that a match has to touch. */
interface Matches {
  free: Expression;
  atStart: Expression;
  atEnd: Expression;
  atBoth: Expression;
}

const NONE: Matches = { free: NOTHING, atStart: NOTHING, atEnd: NOTHING, atBoth: NOTHING };

/** The plain expression for a tree whose only assertions are the start and the end of the text. */
export function anchoredExpression(tree: Tree, anywhere: boolean, narrowed: Span[]): Expression {
  const { free, atStart, atEnd, atBoth } = matchesOf(tree, narrowed);
  if (!anywhere) return choice([free, atStart, atEnd, atBoth]);
  if ([free, atStart, atEnd].some(isNullable)) return ANY_TEXT;
  return choice([
    sequence([ANY_TEXT, free, ANY_TEXT]),
    sequence([atStart, ANY_TEXT]),
    sequence([ANY_TEXT, atEnd]),
    atBoth,
  ]);
}

function matchesOf(tree: Tree, narrowed: Span[]): Matches {
  if (!tree.holds) return { ...NONE, free: plainExpression(tree, narrowed) };
  switch (tree.kind) {
    case 'start':
      return { ...NONE, atStart: EMPTY };
    case 'end':
      return { ...NONE, atEnd: EMPTY };
    case 'sequence':
      return joinAll(partsOf(tree.items, narrowed));
    case 'repeat':
      return repetition(matchesOf(tree.item, narrowed), tree.min, tree.max);
    case 'choice': {
      const options = tree.items.map((item) => matchesOf(item, narrowed));
      const any = (place: keyof Matches): Expression => choice(options.map((option) => option[place]));
      return { free: any('free'), atStart: any('atStart'), atEnd: any('atEnd'), atBoth: any('atBoth') };
    }
    default:
      throw new TypeError(`A ${tree.kind} is not an anchor.`);
  }
}

/** A run of items with no anchor is one part. */
function partsOf(items: readonly Tree[], narrowed: Span[]): Matches[] {
  const parts: Matches[] = [];
  for (let from = 0, to = 0; from < items.length; from = to) {
    while (to < items.length && !items[to].holds) to++;
    if (to > from) parts.push({ ...NONE, free: plainSequence(items.slice(from, to), narrowed) });
    else parts.push(matchesOf(items[to++], narrowed));
  }
  return parts;
}

/** By halves, which keeps the expression shallow. */
function joinAll(parts: readonly Matches[]): Matches {
  const middle = parts.length >> 1;
  return middle === 0 ? parts[0] : join(joinAll(parts.slice(0, middle)), joinAll(parts.slice(middle)));
}

/** Whatever comes before a start, or after an end, has to be empty. */
function join(left: Matches, right: Matches): Matches {
  const emptyLeft = choice([emptyPart(left.free), emptyPart(left.atStart)]);
  const emptyRight = choice([emptyPart(right.free), emptyPart(right.atEnd)]);
  const endsEmpty = isNullable(left.atEnd) || isNullable(left.atBoth);
  const startsEmpty = isNullable(right.atStart) || isNullable(right.atBoth);
  return {
    free: both(left.free, right.free),
    atStart: either(both(left.atStart, right.free), both(emptyLeft, right.atStart)),
    atEnd: either(both(left.free, right.atEnd), both(left.atEnd, emptyRight)),
    atBoth: either(
      either(both(left.atStart, right.atEnd), endsEmpty && startsEmpty ? EMPTY : NOTHING),
      either(both(emptyLeft, right.atBoth), both(left.atBoth, emptyRight)),
    ),
  };
}

// Most of these are NOTHING, and this runs for nearly every pattern of a schema.
function both(first: Expression, second: Expression): Expression {
  return first === NOTHING || second === NOTHING ? NOTHING : sequence([first, second]);
}

function either(one: Expression, other: Expression): Expression {
  return one === NOTHING ? other : other === NOTHING ? one : choice([one, other]);
}

/** Only the first round can hold text and a start, and only the last text and an end. */
function repetition({ free, atStart, atEnd, atBoth }: Matches, min: number, max: number): Matches {
  /** The free rounds beside `taken` others. Where one of `fillers` can be empty, it makes up the minimum. */
  const rest = (taken: number, ...fillers: Expression[]): Expression =>
    repeat(free, fillers.some(isNullable) ? 0 : Math.max(0, min - taken), max - taken);
  const aloneIsEnough = min <= 1 || [free, atStart, atEnd].some(isNullable);
  return {
    free: rest(0),
    atStart: both(atStart, rest(1, atStart)),
    atEnd: both(rest(1, atEnd), atEnd),
    atBoth: either(
      sequence([atStart, rest(2, atStart, atEnd), atEnd]),
      max === 0 ? NOTHING : aloneIsEnough ? atBoth : emptyPart(atBoth),
    ),
  };
}
