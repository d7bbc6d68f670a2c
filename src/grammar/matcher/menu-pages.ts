import { nextOption, openingOf } from '../automata/terms/menus.ts';
import type { Meter } from '../automata/meter.ts';
import type { Term } from '../automata/terms/term.ts';
import type { Frontier } from './frontier.ts';
import { bytesHeldBy } from './token-set.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';

// After each optional key, all later keys may follow. They are spelt through the trie a page at a time,
// and pages are counted from the menu's end, so that the menus after every key share them.

const PAGE_OPTIONS = 8;
const PAGE_BYTES = 200;

/** What some neighbouring options of a menu do to the tokens of a frontier. */
export interface Page {
  /** The characters of each text that lie before the frontier. */
  readonly read: number;
  /** The tokens that end inside a text, or with it. */
  readonly inside: readonly number[];
  /** The options whose texts end inside longer tokens. */
  readonly exits: readonly { option: Term; frontier: Frontier }[];
  /** The first option after the page. */
  readonly next: Term | undefined;
}

export function startsPage(option: Term): boolean {
  return option.width % PAGE_OPTIONS === 0;
}

export class MenuPages {
  readonly #trie: TokenTrie;
  readonly #meter: Meter;
  readonly #known = new Map<Frontier, Map<Term, Page>>();

  constructor(trie: TokenTrie, meter: Meter) {
    this.#trie = trie;
    this.#meter = meter;
  }

  from(first: Term, read: number, start: Frontier): Page {
    let pages = this.#known.get(start);
    if (!pages) this.#known.set(start, (pages = new Map()));
    let page = pages.get(first);
    if (page?.read === read) return page;
    pages.set(first, (page = this.#spell(first, read, start)));
    this.#meter.hold(PAGE_BYTES + bytesHeldBy(page.inside), false);
    return page;
  }

  #spell(first: Term, read: number, start: Frontier): Page {
    const trie = this.#trie;
    const reached: Frontier[] = [];
    const inside: number[] = [];
    const exits: Page['exits'][number][] = [];
    let option: Term | undefined = first;
    for (let count = 0; option && count < PAGE_OPTIONS; count++, option = nextOption(option)) {
      const text = openingOf(option);
      let frontier: Frontier | undefined = start;
      for (let i = read; i < text.length && frontier; i++) {
        frontier = frontier.child(text.charCodeAt(i), trie, this.#meter);
        if (!frontier || reached.includes(frontier)) continue;
        reached.push(frontier);
        for (const token of frontier.tokens(trie)) inside.push(token);
      }
      if (frontier?.goesOn(trie)) exits.push({ option, frontier });
    }
    return { read, inside, exits, next: option };
  }
}
