import type { State } from '../automata/earley/frame.ts';
import { Memory } from '../automata/memory/memory.ts';
import { closeStrands, stepThreads, type Thread } from '../automata/memory/threads.ts';
import type { Tracker } from '../automata/memory/tracker.ts';
import { afterByte } from '../automata/terms/bytes.ts';
import { takesBlanks } from '../automata/terms/parts.ts';
import { isInFreeString } from '../automata/terms/room.ts';
import { BLANK_CLASSES, classOfByte, QUOTE_CLASS } from '../vocabulary/char-classes.ts';
import { ROOT, type TokenTrie } from '../vocabulary/token-trie.ts';
import type { Frontier } from './frontier.ts';
import type { Passage } from './passage.ts';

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
  readonly #exitsOf: (state: State) => readonly Frontier[];

  /** `exitsOf` gives the places where a part ends within the tokens that a state of the parser allows. */
  constructor(trie: TokenTrie, tracker: Tracker, exitsOf: (state: State) => readonly Frontier[]) {
    this.#exitsOf = exitsOf;
    this.#trie = trie;
    this.#tracker = tracker;
  }

  /** The trie nodes whose tokens, and all below them, lead only to repeats. Each thread has its passage. */
  refusedIn(threads: readonly Thread[], passages: readonly Passage[]): number[] {
    const suspects: number[] = [];
    for (let i = 0; i < threads.length; i++) this.#addSuspects(threads[i], passages[i], suspects);
    const refused: number[] = [];
    if (suspects.length > 0 || threads.some(this.#isInDoubt))
      this.#walk(
        ROOT,
        threads,
        suspects.sort((a, b) => b - a),
        refused,
      );
    return refused;
  }

  readonly #isInDoubt = (thread: Thread): boolean =>
    thread.hasRepeated || thread.memory.doubted !== undefined || this.#tracker.endings.mayRunOut(thread);

  /** The nodes at which a thread that is not in doubt may come to be. */
  #addSuspects({ state, memory }: Thread, { begins, ends }: Passage, suspects: number[]): void {
    const { end, longestToken } = this.#trie;
    let spare = memory.leastSpare;
    if (ends.length > 0) {
      for (let scope = memory; scope.isReading; scope = scope.outer as Memory)
        spare = Math.min(spare, (scope.domain?.size() ?? Infinity) - memory.mostSeen);
      for (const { domain } of begins) spare = Math.min(spare, domain.size() - memory.mostSeen);
    }
    // Each value takes a byte at least.
    if (spare <= longestToken) {
      for (const { nodes } of this.#exitsOf(state)) for (const node of nodes) suspects.push(node);
      return;
    }
    if (memory.mostSeen === 0 && ends.length === 0) return;
    const followsEnd = (node: number): boolean =>
      ends.some(({ nodes }) => nodes.some((above) => above <= node && node < end[above]));
    for (const { nodes } of begins)
      for (const node of nodes) if (memory.mostSeen > 0 || followsEnd(node)) suspects.push(node);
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
