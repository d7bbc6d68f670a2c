import type { State } from '../automata/earley/frame.ts';
import { Memory } from '../automata/memory/memory.ts';
import { closeStrands, stepThreads, type Thread } from '../automata/memory/threads.ts';
import type { Tracker } from '../automata/memory/tracker.ts';
import { afterByte } from '../automata/terms/bytes.ts';
import { takesBlanks } from '../automata/terms/parts.ts';
import { isInFreeString } from '../automata/terms/room.ts';
import { listOf } from '../ir/list-of.ts';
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
  /** The one byte that may come next, or -1. */
  readonly onlyByte: number;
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
    if (suspects.length === 0 && !threads.some((thread) => this.#isInDoubt(thread))) return NO_NODES;
    const refused: number[] = [];
    this.#walk(
      ROOT,
      threads,
      suspects.toSorted((a, b) => b - a),
      refused,
    );
    return refused;
  }

  #isInDoubt(thread: Thread): boolean {
    return (
      thread.hasRepeated || thread.memory.doubted !== undefined || this.#tracker.endings.mayRunOut(thread)
    );
  }

  /** The nodes at which a thread that is not in doubt may come to be. */
  suspectsOf({ state, memory }: Thread, crossings: readonly Crossing[]): readonly number[] {
    const { longestToken } = this.#trie;
    let hasEnd = false;
    let fewest = Infinity;
    for (let i = 0; i < crossings.length; i++) hasEnd ||= isEnd(crossings[i]);
    if (hasEnd) {
      for (let scope = memory; scope.isReading; scope = scope.outer as Memory)
        fewest = Math.min(fewest, scope.domain?.size() ?? Infinity);
      for (let i = 0; i < crossings.length; i++)
        fewest = Math.min(fewest, crossings[i].domain?.size() ?? Infinity);
    }
    // Each value takes a byte at least.
    if (Math.min(memory.leastSpare, fewest - memory.mostSeen) <= longestToken) return this.#exitsOf(state);
    if (memory.mostSeen === 0 && !hasEnd) return NO_NODES;
    const suspects: number[] = [];
    for (let i = 0; i < crossings.length; i++) {
      const { nodes, domain } = crossings[i];
      for (let j = 0; domain && j < nodes.length; j++)
        if (memory.mostSeen > 0 || this.#followsEnd(nodes[j], crossings)) suspects.push(nodes[j]);
    }
    return suspects;
  }

  #followsEnd(node: number, crossings: readonly Crossing[]): boolean {
    const { end } = this.#trie;
    for (let i = 0; i < crossings.length; i++) {
      const { nodes, domain } = crossings[i];
      for (let j = 0; !domain && j < nodes.length && nodes[j] <= node; j++)
        if (node < end[nodes[j]]) return true;
    }
    return false;
  }

  /** `suspects` is in falling order, and loses those that have been passed. */
  #walk(parent: number, threads: readonly Thread[], suspects: number[], refused: number[]): void {
    const { byte, end } = this.#trie;
    const { recogniser, endings } = this.#tracker;
    const doubts = listOf<Doubt>();
    for (const thread of threads) if (this.#isInDoubt(thread)) doubts.push(this.#doubtOf(thread));
    for (
      let node = parent + 1;
      (node = this.#nextWanted(node, end[parent], doubts, suspects)) < end[parent];
      node = end[node]
    ) {
      const strands = stepThreads(recogniser, threads, byte[node]);
      if (strands.length === 0) continue;
      const next = closeStrands(recogniser, strands, true);
      if (!next.some((thread) => !thread.hasRepeated && endings.isLive(thread))) refused.push(node);
      else if (end[node] > node + 1) this.#walk(node, next, suspects, refused);
    }
  }

  /** The first of the siblings from `node` on that lies above a suspect, or through which a doubt may last. */
  #nextWanted(node: number, last: number, doubts: readonly Doubt[], suspects: number[]): number {
    const { byte, end, classes } = this.#trie;
    for (; node < last; node = end[node]) {
      while (suspects.length > 0 && suspects[suspects.length - 1] < node) suspects.pop();
      if (suspects.length > 0 && suspects[suspects.length - 1] < end[node]) return node;
      if (suspects.length === 0 && doubts.length === 0) break;
      for (let i = 0; i < doubts.length; i++) {
        const { harmless, onlyByte } = doubts[i];
        const mayMatter = ((classOfByte(byte[node]) | classes[node]) & ~harmless) !== 0;
        if (mayMatter && (onlyByte < 0 || onlyByte === byte[node]) && this.#goesOn(doubts[i], byte[node]))
          return node;
      }
    }
    return last;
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
      onlyByte: state.parts.length === 1 ? state.parts[0].rest.lead : -1,
      harmless: isInString ? ~QUOTE_CLASS : isFlexible && !hasRepeated ? BLANK_CLASSES : 0,
    };
  }

  /** Whether the doubt may last through a byte. */
  #goesOn({ thread: { state, memory }, isFirm }: Doubt, byte: number): boolean {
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
