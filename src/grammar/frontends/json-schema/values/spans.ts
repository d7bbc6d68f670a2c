import { codePointsOf, isScalar } from '../../../ir/char-set.ts';
import type { StateMachine } from '../../../ir/expression.ts';

const CODE_POINTS = 0x110000;
const BYTES_PER_CHARACTER = 80;

/** The last one made. All the tools of a request quote one source, and each is compiled by itself. */
let last: { source: string; machine: StateMachine } | undefined;

/** The machine whose texts are the non-empty spans of `source`. */
export function spansOf(source: string): StateMachine {
  if (last?.source !== source) last = { source, machine: suffixAutomaton(source) };
  return last.machine;
}

/** Blumer and others' construction. A state stands for the spans that end at the same places. */
function suffixAutomaton(source: string): StateMachine {
  const chars = Int32Array.from(codePointsOf(source));
  // By state: the length of its longest span, the state of its longest other suffix, and its first move.
  const [lengths, links, firstMoves] = [[0], [-1], [-1]];
  const clones = new Set<number>();
  // By move. Those of one state make a linked list.
  const [labels, targets, nextMoves]: number[][] = [[], [], []];
  const index = new Map<number, number>();
  const moveOf = (state: number, char: number): number => index.get(state * CODE_POINTS + char) ?? -1;
  const addMove = (state: number, char: number, target: number): void => {
    index.set(state * CODE_POINTS + char, labels.length);
    nextMoves.push(firstMoves[state]);
    targets.push(target);
    firstMoves[state] = labels.push(char) - 1;
  };
  const addState = (length: number, link: number): number => {
    lengths.push(length);
    links.push(link);
    return firstMoves.push(-1) - 1;
  };

  let whole = 0;
  for (const char of chars) {
    let suffix = whole;
    whole = addState(lengths[whole] + 1, 0);
    for (; suffix >= 0 && moveOf(suffix, char) < 0; suffix = links[suffix]) addMove(suffix, char, whole);
    if (suffix < 0) continue;
    const known = (links[whole] = targets[moveOf(suffix, char)]);
    if (lengths[known] === lengths[suffix] + 1) continue;
    const clone = addState(lengths[suffix] + 1, links[known]);
    clones.add(clone);
    for (let move = firstMoves[known]; move >= 0; move = nextMoves[move])
      addMove(clone, labels[move], targets[move]);
    for (; suffix >= 0 && targets[moveOf(suffix, char)] === known; suffix = links[suffix])
      targets[moveOf(suffix, char)] = clone;
    links[known] = links[whole] = clone;
  }

  return {
    kind: 'machine',
    key: `spans of ${source}`,
    accepts: isPastStart,
    moves: movesIn(...[firstMoves, nextMoves, labels, targets].map((list) => Int32Array.from(list))),
    text: { chars, endsOf: endsIn(lengths, links, clones), bytes: BYTES_PER_CHARACTER * chars.length },
  };
}

// These stand apart so that the machine keeps none of the lists that it was built with.

function isPastStart(state: number): boolean {
  return state > 0;
}

function movesIn(...[firstMoves, nextMoves, labels, targets]: Int32Array[]): StateMachine['moves'] {
  return (state) => {
    const moves = [];
    for (let move = firstMoves[state]; move >= 0; move = nextMoves[move])
      if (isScalar(labels[move])) moves.push({ set: [labels[move], labels[move]], to: targets[move] });
    return moves;
  };
}

/** A state's ends are its own and those of the states that link to it, so all fit as ranges of one array. */
function endsIn(lengths: number[], links: number[], clones: Set<number>): (state: number) => Int32Array {
  const order = [...lengths.keys()].sort((a, b) => lengths[a] - lengths[b]).slice(1);
  const counts = Int32Array.from(lengths, (_, state) => Number(!clones.has(state)));
  for (const state of order.toReversed()) counts[links[state]] += counts[state];
  const [ends, starts, free] = [counts[0], counts.length, counts.length].map((size) => new Int32Array(size));
  free[0] = 1;
  for (const state of order) {
    free[state] = starts[state] = free[links[state]];
    free[links[state]] += counts[state];
    if (!clones.has(state)) ends[free[state]++] = lengths[state];
  }
  return rangesIn(ends, starts, counts);
}

function rangesIn(ends: Int32Array, starts: Int32Array, counts: Int32Array): (state: number) => Int32Array {
  return (state) => ends.subarray(starts[state], starts[state] + counts[state]);
}
