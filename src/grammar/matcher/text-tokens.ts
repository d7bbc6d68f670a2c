import type { State } from '../automata/earley/frame.ts';
import type { Tracker } from '../automata/memory/tracker.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';
import type { Findings } from './findings.ts';
import { MenuSpellings } from './menu-spellings.ts';
import { ParserSearch } from './parser-search.ts';
import { walkWithParser } from './parser-walk.ts';
import { NO_NODES, Repeats } from './repeats.ts';
import type { SharedMasks } from './shared-masks.ts';
import { TermSearch } from './term-search.ts';

/** Finds the text tokens that a state allows, in the quickest way that works for its grammar. */
export class TextTokens {
  readonly #trie: TokenTrie;
  readonly #tracker: Tracker;
  readonly #findings: Findings;
  readonly #byTerms: TermSearch;
  readonly #byParser: ParserSearch;
  readonly #repeats: Repeats;
  #needsParser = false;

  constructor(trie: TokenTrie, tracker: Tracker, shared: SharedMasks, findings: Findings) {
    const spellings = new MenuSpellings(shared.frontiers, shared.pool.meter);
    this.#trie = trie;
    this.#tracker = tracker;
    this.#findings = findings;
    this.#byTerms = new TermSearch(shared, spellings, findings);
    this.#byParser = new ParserSearch(tracker.recogniser, this.#byTerms, spellings, findings);
    this.#repeats = new Repeats(trie, tracker, (state) =>
      (this.#byParser.from(state) ?? []).flatMap((exit) => shared.frontiers.nodesOf(exit)),
    );
  }

  /** Adds them to the findings, and gives the nodes of the trie whose tokens must be taken out again. */
  find(state: State): readonly number[] {
    const findings = this.#findings;
    const { threads } = state;
    if (!threads) return this.#search(state) ? NO_NODES : this.#walk(state);
    let suspects = NO_NODES;
    for (let i = 0; i < threads.length; i++) {
      const entryCount = findings.entries.length;
      if (!this.#search(threads[i].state)) return this.#walk(state);
      const more = this.#repeats.suspectsOf(threads[i], findings.crossingsFrom(entryCount));
      if (more.length > 0) suspects = suspects.concat(more);
    }
    return this.#repeats.refusedIn(threads, suspects);
  }

  #search(state: State): boolean {
    this.#needsParser ||= !this.#byTerms.from(state);
    return !this.#needsParser || this.#byParser.from(state) !== undefined;
  }

  #walk(state: State): readonly number[] {
    this.#findings.clear();
    walkWithParser(this.#tracker, this.#trie, state, this.#findings.entries);
    return NO_NODES;
  }
}
