import type { State } from '../automata/earley/frame.ts';
import { isThreaded, type Tracker } from '../automata/memory/tracker.ts';
import { ParserSearch } from './parser-search.ts';
import { walkWithParser } from './parser-walk.ts';
import { PartWalker } from './part-walker.ts';
import { union, type Passage } from './passage.ts';
import { Repeats } from './repeats.ts';
import type { SharedMasks } from './shared-masks.ts';
import { TermSearch } from './term-search.ts';
import { bytesHeldBy, clearBits, paint, type TokenSet } from './token-set.ts';
import type { Unions } from './unions.ts';
import type { TokenTable } from '../vocabulary/token-table.ts';

/** Finds the text tokens that a state allows, in the quickest way that works for its grammar. */
export class TextTokens {
  readonly #tokens: TokenTable;
  readonly #tracker: Tracker;
  readonly #byTerms: TermSearch;
  readonly #byParser: ParserSearch;
  readonly #repeats: Repeats;
  readonly #unions: Unions;
  /** By the state of the parser, which serves many memories. */
  readonly #known = new Map<State, Passage>();
  #needsParser = false;

  constructor(tokens: TokenTable, tracker: Tracker, shared: SharedMasks) {
    const parts = new PartWalker(tokens.trie, shared);
    this.#tokens = tokens;
    this.#tracker = tracker;
    this.#unions = shared.unions;
    this.#byTerms = new TermSearch(tokens.trie, shared, parts);
    this.#byParser = new ParserSearch(tokens.trie, tracker.recogniser, shared, parts);
    this.#repeats = new Repeats(tokens.trie, tracker, (state) => this.#byParser.from(state)?.exits ?? []);
  }

  /** None of the sets is empty. */
  allowedIn(state: State): readonly TokenSet[] {
    const threads = this.#tracker.threadsOf(state);
    let sets: readonly TokenSet[] = [];
    const passages = new Array<Passage>(threads.length);
    for (let index = 0; index < threads.length; index++) {
      const thread = threads[index];
      const passage = this.#known.get(thread.state) ?? this.#search(thread.state, isThreaded(state));
      if (!passage) return walkWithParser(this.#tracker, this.#tokens.trie, state);
      sets = union(sets, passage.sets);
      passages[index] = passage;
    }
    sets = this.#unions.shorten(sets);
    const refused = this.#repeats.refusedIn(threads, passages);
    return refused.length > 0 && sets.length > 0 ? this.#without(sets, refused) : sets;
  }

  #search(state: State, isKept: boolean): Passage | undefined {
    let passage = this.#needsParser ? undefined : this.#byTerms.from(state);
    this.#needsParser = !passage;
    passage ??= this.#byParser.from(state);
    this.#tracker.pool.meter.bytes += passage?.bytes ?? 0;
    if (passage && isKept) this.#known.set(state, passage);
    return passage;
  }

  #without(sets: readonly TokenSet[], nodes: readonly number[]): TokenSet[] {
    const { end, firstToken, tokens } = this.#tokens.trie;
    const mask = new Uint32Array(this.#tokens.wordCount);
    paint(mask, sets);
    for (const node of nodes) clearBits(mask, tokens, firstToken[node], firstToken[end[node]]);
    this.#tracker.pool.meter.bytes += bytesHeldBy(mask);
    return mask.some(Boolean) ? [mask] : [];
  }
}
