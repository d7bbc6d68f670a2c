import { Item, type Frame, type State } from '../automata/earley/frame.ts';
import type { Recogniser } from '../automata/earley/recogniser.ts';
import { rangeOf } from '../automata/terms/menus.ts';
import { TermKind } from '../automata/terms/term.ts';
import { ROOT } from '../vocabulary/token-trie.ts';
import type { Findings } from './findings.ts';
import type { Frontier } from './frontiers.ts';
import type { MenuSpellings } from './menu-spellings.ts';
import type { TermSearch } from './term-search.ts';

/** Parts are followed one parse at a time, which only a very ambiguous grammar makes this many. */
const MOST_VISITS = 3000;

/** Finds a state's tokens by passing the vocabulary from part to part, and asking the parser what follows each. */
export class ParserSearch {
  readonly #recogniser: Recogniser;
  readonly #terms: TermSearch;
  readonly #spellings: MenuSpellings;
  readonly #findings: Findings;

  constructor(recogniser: Recogniser, terms: TermSearch, spellings: MenuSpellings, findings: Findings) {
    this.#recogniser = recogniser;
    this.#terms = terms;
    this.#spellings = spellings;
    this.#findings = findings;
  }

  /** Gives the places where any part ends. Undefined if the parses are too many. The state's own marks are not passed. */
  from(state: State): Frontier[] | undefined {
    const recogniser = this.#recogniser;
    /** By frontier: the frames that follow there, and how many of them have been taken up. */
    const reached = new Map<Frontier, { frames: Frame[]; taken: number }>();
    const waiting: Frontier[] = [];
    const leave = (frame: Frame, exit: Frontier): void => {
      const entry = reached.get(exit) ?? { frames: [], taken: 0 };
      if (entry.frames.includes(frame)) return;
      if (entry.frames.push(frame) === entry.taken + 1) waiting.push(exit);
      reached.set(exit, entry);
    };

    for (const part of state.parts) this.#advance(part, ROOT, leave);
    for (const frontier of waiting) {
      if (waiting.length > MOST_VISITS) return undefined;
      const entry = reached.get(frontier) as { frames: Frame[]; taken: number };
      const frames = entry.frames.slice(entry.taken);
      entry.taken = entry.frames.length;
      // Parses that reach the same frontier go on as one.
      const next = recogniser.close(frames.map((frame) => new Item(recogniser.pool.empty, frame)));
      for (const part of next.parts) this.#advance(part, frontier, leave);
      for (const { rest, frame } of next.marks) {
        this.#terms.cross(rest, frontier);
        leave(frame, frontier);
      }
    }
    return [...reached.keys()];
  }

  #advance({ rest, frame }: Item, start: Frontier, leave: (frame: Frame, exit: Frontier) => void): void {
    const { exits } = this.#findings;
    exits.length = 0;
    if (rest.kind !== TermKind.Menu) {
      this.#terms.throughPart(rest, start);
      for (let i = 0; i < exits.length; i++) leave(frame, exits.items[i]);
      return;
    }
    const range = rangeOf(rest);
    this.#spellings.walk(range, start, this.#findings);
    for (let i = 0; i < exits.length; i += 2)
      leave(this.#recogniser.frameOf(range.offer.after(exits.items[i]), frame), exits.items[i + 1]);
  }
}
