import { edgesOf } from '../automata/terms/derivatives.ts';
import { isLive } from '../automata/terms/liveness.ts';
import type { State } from '../automata/earley/frame.ts';
import type { Term } from '../automata/terms/term.ts';
import type { TermPool } from '../automata/terms/term-pool.ts';
import { charCount, codePointsOf, intersect, unite, type CharSet } from '../ir/char-set.ts';
import { movesOf, type CharMove } from '../writers/moves.ts';
import { describeSet, END_OF_TEXT, showText } from './wording.ts';

const LONGEST_PHRASE = 32;
/** A phrase that goes on in more ways than this stops where they first part. */
const MOST_BRANCHES = 12;

type Moves = (terms: readonly Term[]) => CharMove<Term>[];

/** What may come next: fixed texts spelt out, then kinds of character, then the end. */
export function expectedAt(pool: TermPool, state: State, hasEscapes: boolean): string[] {
  const movesFrom: Moves = (terms) => {
    const all = terms.flatMap((term) => liveMoves(pool, term));
    return hasEscapes ? withoutNeedlessEscapes(pool, all) : all;
  };
  const moves = movesFrom(state.parts.map(({ rest }) => rest));
  const phrases = moves.filter(isFixed).flatMap((move) => phrasesOf(movesFrom, move));
  const lone = phrases.map(codePointsOf).filter((chars) => chars.length === 1);
  const loose = unite([
    ...moves.filter((move) => !isFixed(move)).map(({ set }) => set),
    ...lone.filter(([char]) => isAlphanumeric(char)).map(([char]) => [char, char]),
  ]);
  const spelt = phrases.filter((phrase) => codePointsOf(phrase).length > 1 || !holds(loose, phrase));
  return [
    ...new Set([...spelt.sort().map(showText), ...describeSet(loose), ...(state.ends ? [END_OF_TEXT] : [])]),
  ];
}

function liveMoves(pool: TermPool, term: Term): CharMove<Term>[] {
  return movesOf(edgesOf(pool, term).filter(({ target }) => isLive(pool, target)));
}

/** A backslash is listed only where it leads to a character that has no other spelling, such as a quote. */
function withoutNeedlessEscapes(pool: TermPool, moves: CharMove<Term>[]): CharMove<Term>[] {
  const isBackslash = (move: CharMove<Term>): boolean => isFixed(move) && holds(move.set, '\\');
  const others = moves.filter((move) => !isBackslash(move));
  const isFree = others.some((move) => !isFixed(move));
  const isNeeded = ({ target }: CharMove<Term>): boolean =>
    !isFree && liveMoves(pool, target).some(({ set }) => !holds(set, 'u') && !holds(set, '/'));
  return others.length === 0 ? moves : moves.filter((move) => !isBackslash(move) || isNeeded(move));
}

function isFixed({ set }: CharMove<Term>): boolean {
  return charCount(set) === 1;
}

/** A lone `0` beside `[1-9]` reads better as one of the digits. */
function isAlphanumeric(char: number): boolean {
  return /[\da-z]/i.test(String.fromCodePoint(char));
}

function holds(set: CharSet, char: string): boolean {
  const [codePoint] = codePointsOf(char);
  return intersect(set, [codePoint, codePoint]).length > 0;
}

/** The fixed texts that start with a move, each followed for as long as no free choice of character comes. */
function phrasesOf(movesFrom: Moves, first: CharMove<Term>): string[] {
  const phrases: string[] = [];
  let stem: string | undefined;
  const open = [{ move: first, before: '' }];
  for (let next = open.pop(); next; next = open.pop()) {
    const { set, target } = next.move;
    const text = next.before + String.fromCodePoint(set[0]);
    const moves = target.nullable ? [] : movesFrom([target]);
    if (moves.length === 0 || !moves.every(isFixed)) phrases.push(text);
    else if (text.length >= LONGEST_PHRASE) phrases.push(`${text}…`);
    else {
      if (moves.length > 1) stem ??= text;
      for (const move of moves) open.push({ move, before: text });
    }
    if (stem && phrases.length + open.length > MOST_BRANCHES) return [stem];
  }
  return phrases;
}
