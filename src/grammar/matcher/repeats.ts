import type { State } from '../automata/earley/frame.ts';
import { closeStrands, stepThreads, type Thread } from '../automata/memory/threads.ts';
import type { Tracker } from '../automata/memory/tracker.ts';
import { TermKind, type Term } from '../automata/terms/term.ts';
import type { Domain } from '../ir/expression.ts';
import { QUOTE_CLASS } from '../vocabulary/char-classes.ts';
import { ROOT, type TokenTrie } from '../vocabulary/token-trie.ts';
import type { Frontier } from './frontier.ts';
import { roomIn } from './string-bodies.ts';

const QUOTE = 0x22;

/** Where the tokens that a state of the parser allows go on past the end of a part. */
export interface Crossings {
  readonly exits: readonly Frontier[];
  /** Where a value that is remembered begins, with the state at its start. */
  readonly begins: { frontier: Frontier; domain: Domain; state: State }[];
  /** Where one ends. */
  readonly ends: Frontier[];
}

/**
 * Masks are first found as if any value could be repeated. This finds the few tokens to take out again, by following
 * with memory only those that start like an earlier value, and those that begin a value or may use up the last.
 */
export class Repeats {
  readonly #trie: TokenTrie;
  readonly #tracker: Tracker;

  constructor(trie: TokenTrie, tracker: Tracker) {
    this.#trie = trie;
    this.#tracker = tracker;
  }

  /** The trie nodes whose tokens, and all below them, lead only to repeats. Each thread has its `crossings`. */
  refusedIn(threads: readonly Thread[], crossings: readonly Crossings[]): number[] {
    const suspects: number[] = [];
    for (let i = 0; i < threads.length; i++) this.#addSuspects(threads[i], crossings[i], suspects);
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
  #addSuspects({ memory }: Thread, { exits, begins, ends }: Crossings, suspects: number[]): void {
    const { end, longestToken } = this.#trie;
    let spare = memory.leastSpare;
    if (ends.length > 0) {
      for (let scope = memory; scope.isReading; scope = scope.outer as typeof memory)
        spare = Math.min(spare, (scope.domain?.size() ?? Infinity) - memory.mostSeen);
      for (const { domain } of begins) spare = Math.min(spare, domain.size() - memory.mostSeen);
    }
    // Each value takes a byte at least.
    if (spare <= longestToken) {
      for (const { nodes } of exits) for (const node of nodes) suspects.push(node);
      return;
    }
    if (memory.mostSeen === 0 && ends.length === 0) return;
    const followsEnd = (node: number): boolean =>
      ends.some(({ nodes }) => nodes.some((above) => above <= node && node < end[above]));
    for (const { frontier, state } of begins) {
      // A string that can go on in any way is a repeat only once it is closed.
      const isFree = state.marks.length === 0 && state.parts.every(({ rest }) => this.#opensFreeString(rest));
      for (const node of isFree ? frontier.beforeWholeString(this.#trie) : frontier.nodes)
        if (memory.mostSeen > 0 || followsEnd(node)) suspects.push(node);
    }
  }

  #opensFreeString(part: Term): boolean {
    return part.lead === QUOTE && part.kind === TermKind.Cat && this.#isInFreeString(part.items[1]);
  }

  #isInFreeString({ kind, items }: Term): boolean {
    return kind === TermKind.Quoted && roomIn(this.#tracker.recogniser.pool, items[0]) === Infinity;
  }

  /** `suspects` is in falling order, and loses those that have been passed. */
  #walk(parent: number, threads: readonly Thread[], suspects: number[], refused: number[]): void {
    const { byte, classes, end } = this.#trie;
    const { recogniser, endings } = this.#tracker;
    const doubted = threads.filter(this.#isInDoubt);
    const needsQuote = doubted.every(
      ({ state, hasRepeated }) => !hasRepeated && state.parts.every(({ rest }) => this.#isInFreeString(rest)),
    );
    const isBetweenValues = doubted.some(({ memory }) => !memory.doubted);
    for (let node = parent + 1; node < end[parent]; node = end[node]) {
      while (suspects.length > 0 && suspects[suspects.length - 1] < node) suspects.pop();
      const isSuspect = suspects.length > 0 && suspects[suspects.length - 1] < end[node];
      const hasQuote = byte[node] === QUOTE || (classes[node] & QUOTE_CLASS) !== 0;
      if (!isSuspect && (doubted.length === 0 || (needsQuote && !hasQuote))) continue;
      const strands = stepThreads(recogniser, threads, byte[node]);
      const staysInDoubt =
        isBetweenValues || strands.some(({ memory, hasRepeated }) => hasRepeated || memory.doubted);
      if (strands.length === 0 || !(isSuspect || staysInDoubt)) continue;
      const next = closeStrands(recogniser, strands, true);
      if (next.some((thread) => !thread.hasRepeated && endings.isLive(thread)))
        this.#walk(node, next, suspects, refused);
      else refused.push(node);
    }
  }
}
