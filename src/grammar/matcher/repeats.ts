import type { State } from '../automata/earley/frame.ts';
import { Memory } from '../automata/memory/memory.ts';
import { closeStrands, stepThreads, type Thread } from '../automata/memory/threads.ts';
import type { Tracker } from '../automata/memory/tracker.ts';
import { afterByte } from '../automata/terms/bytes.ts';
import { takesBlanks } from '../automata/terms/parts.ts';
import { isInFreeString } from '../automata/terms/room.ts';
import { BLANK_CLASSES, classOfByte, QUOTE_CLASS } from '../vocabulary/char-classes.ts';
import { ROOT, type TokenTrie } from '../vocabulary/token-trie.ts';
import type { Crossing } from './findings.ts';

export const NO_NODES: readonly number[] = [];

const isEnd = ({ domain }: Crossing): boolean => domain === undefined;

interface Doubt {
  readonly thread: Thread;
  /** Whether it lasts even if the text becomes new. */
  readonly isFirm: boolean;
  /** The classes of characters with which no token can lead the thread to a repeat. */
  readonly harmless: number;
}

/**
 * Masks are first found as if any value could be repeated. This finds the few tokens to take out again, by following
 * with memory only those that start like an earlier value, and those that begin a value or may use up the last.
 */
export class Repeats {
  readonly #trie: TokenTrie;
  readonly #tracker: Tracker;
  readonly #exitsOf: (state: State) => readonly number[];

  /** `exitsOf` gives the places where a part ends within the tokens that a state of the parser allows. */
  constructor(trie: TokenTrie, tracker: Tracker, exitsOf: (state: State) => readonly number[]) {
    this.#exitsOf = exitsOf;
    this.#trie = trie;
    this.#tracker = tracker;
  }

  /** The trie nodes whose tokens, and all below them, lead only to repeats. */
  refusedIn(threads: readonly Thread[], suspects: readonly number[]): readonly number[] {
    if (suspects.length === 0 && !threads.some(this.#isInDoubt)) return NO_NODES;
    const refused: number[] = [];
    this.#walk(
      ROOT,
      threads,
      suspects.toSorted((a, b) => b - a),
      refused,
    );
    return refused;
  }

  readonly #isInDoubt = (thread: Thread): boolean =>
    thread.hasRepeated || thread.memory.doubted !== undefined || this.#tracker.endings.mayRunOut(thread);

  /** The nodes at which a thread that is not in doubt may come to be. */
  suspectsOf({ state, memory }: Thread, crossings: readonly Crossing[]): readonly number[] {
    const { end, longestToken } = this.#trie;
    let spare = memory.leastSpare;
    if (crossings.some(isEnd)) {
      for (let scope = memory; scope.isReading; scope = scope.outer as Memory)
        spare = Math.min(spare, (scope.domain?.size() ?? Infinity) - memory.mostSeen);
      for (const { domain } of crossings)
        if (domain) spare = Math.min(spare, domain.size() - memory.mostSeen);
    }
    // Each value takes a byte at least.
    if (spare <= longestToken) return this.#exitsOf(state);
    if (crossings.every(isEnd)) return NO_NODES;
    const begins = crossings.flatMap(({ nodes, domain }) => (domain ? nodes : NO_NODES));
    if (memory.mostSeen > 0) return begins;
    const ends = crossings.filter(isEnd);
    return begins.filter((node) =>
      ends.some(({ nodes }) => nodes.some((above) => above <= node && node < end[above])),
    );
  }

  /** `suspects` is in falling order, and loses those that have been passed. */
  #walk(parent: number, threads: readonly Thread[], suspects: number[], refused: number[]): void {
    const { byte, end } = this.#trie;
    const { recogniser, endings } = this.#tracker;
    const doubts = threads.filter(this.#isInDoubt).map((thread) => this.#doubtOf(thread));
    for (let node = parent + 1; node < end[parent]; node = end[node]) {
      while (suspects.length > 0 && suspects[suspects.length - 1] < node) suspects.pop();
      if (suspects.length === 0 && doubts.length === 0) return;
      let isWanted = suspects.length > 0 && suspects[suspects.length - 1] < end[node];
      for (let i = 0; i < doubts.length && !isWanted; i++) isWanted = this.#goesOn(doubts[i], node);
      const strands = isWanted ? stepThreads(recogniser, threads, byte[node]) : undefined;
      if (!strands?.length) continue;
      const next = closeStrands(recogniser, strands, true);
      if (!next.some((thread) => !thread.hasRepeated && endings.isLive(thread))) refused.push(node);
      else if (end[node] > node + 1) this.#walk(node, next, suspects, refused);
    }
  }

  #doubtOf(thread: Thread): Doubt {
    const { pool, endings } = this.#tracker;
    const { state, memory, hasRepeated } = thread;
    const isFirm = hasRepeated || !memory.doubted || endings.mayRunOut(thread);
    const isInString = !hasRepeated && state.parts.every(({ rest }) => isInFreeString(pool, rest));
    const isFlexible =
      state.parts.some(({ rest }) => takesBlanks(rest)) &&
      memory.doubted?.reading?.isBetweenLexemes !== false;
    return {
      thread,
      isFirm,
      harmless: isInString ? ~QUOTE_CLASS : isFlexible && !hasRepeated ? BLANK_CLASSES : 0,
    };
  }

  /** Whether the doubt may last through a node's byte, and come to something below it. */
  #goesOn({ thread: { state, memory }, isFirm, harmless }: Doubt, node: number): boolean {
    const byte = this.#trie.byte[node];
    if (((classOfByte(byte) | this.#trie.classes[node]) & ~harmless) === 0) return false;
    let isNew = !isFirm;
    for (let scope = memory; isNew && scope.isReading; scope = scope.outer as Memory)
      isNew = scope.reading?.isNewAfter(byte) ?? true;
    if (isNew) return false;
    let isAllowed = false;
    for (let i = 0; i < state.parts.length && !isAllowed; i++) {
      const { rest } = state.parts[i];
      isAllowed =
        rest.lead >= 0
          ? rest.lead === byte
          : afterByte(this.#tracker.pool, rest, byte) !== this.#tracker.pool.nothing;
    }
    return isAllowed && (isFirm || Memory.after(memory, byte).doubted !== undefined);
  }
}
