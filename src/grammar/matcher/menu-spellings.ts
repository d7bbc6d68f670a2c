import type { MenuRange, Term } from '../automata/terms/term.ts';
import type { Meter } from '../automata/meter.ts';
import type { Frontier } from './frontier.ts';
import type { Passage } from './passage.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';

const SPELLING_BYTES = 120;

/** What one text of a menu does to the tokens of a frontier. */
interface Spelling {
  /** The characters of the text that lie before the frontier. */
  readonly read: number;
  /** The tokens that end inside the text, or with it. */
  readonly inside: readonly number[];
  /** Where the text ends inside longer tokens. */
  readonly exit: Frontier | undefined;
}

/** Spells each text through the trie once, for all the menus that offer it. */
export class MenuSpellings {
  readonly #trie: TokenTrie;
  readonly #meter: Meter;
  readonly #known = new Map<readonly string[], Map<Frontier, (Spelling | undefined)[]>>();

  constructor(trie: TokenTrie, meter: Meter) {
    this.#trie = trie;
    this.#meter = meter;
  }

  /** Goes through the offered texts, of which `read` characters lie before `start`. */
  walk(
    { offer, first, last }: MenuRange,
    read: number,
    start: Frontier,
    into: Passage,
    onExit: (rest: Term, exit: Frontier) => void,
  ): void {
    const spellings = this.#spellingsOf(offer.texts, start);
    for (let option = first; option <= last; option++) {
      if (!offer.has(option)) continue;
      let spelling = spellings[option];
      if (spelling?.read !== read)
        spellings[option] = spelling = this.#spell(offer.texts[option], read, start);
      into.addIds(spelling.inside);
      if (spelling.exit) onExit(offer.after(option), spelling.exit);
    }
  }

  #spellingsOf(texts: readonly string[], start: Frontier): (Spelling | undefined)[] {
    let byFrontier = this.#known.get(texts);
    if (!byFrontier) this.#known.set(texts, (byFrontier = new Map()));
    let spellings = byFrontier.get(start);
    if (!spellings) {
      byFrontier.set(start, (spellings = new Array<Spelling | undefined>(texts.length)));
      this.#meter.hold(SPELLING_BYTES + 8 * texts.length, false);
    }
    return spellings;
  }

  #spell(text: string, read: number, start: Frontier): Spelling {
    const trie = this.#trie;
    const inside: number[] = [];
    let frontier: Frontier | undefined = start;
    for (let i = read; i < text.length && frontier; i++) {
      frontier = frontier.child(text.charCodeAt(i), trie, this.#meter);
      if (frontier) for (const token of frontier.tokens(trie)) inside.push(token);
    }
    this.#meter.hold(SPELLING_BYTES + 8 * inside.length, false);
    return { read, inside, exit: frontier?.goesOn(trie) ? frontier : undefined };
  }
}
