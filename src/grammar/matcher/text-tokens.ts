import { afterByte, firstByte } from '../automata/terms/bytes.ts';
import { edgesOf } from '../automata/terms/derivatives.ts';
import type { Frame, State } from '../automata/earley/frame.ts';
import { rangeOf, sharedLength } from '../automata/terms/menus.ts';
import type { Recogniser } from '../automata/earley/recogniser.ts';
import { TermKind, type Mark, type Term } from '../automata/terms/term.ts';
import type { Frontier } from './frontier.ts';
import { MenuSpellings } from './menu-spellings.ts';
import type { Crossings } from './repeats.ts';
import type { SharedMasks } from './shared-masks.ts';
import type { Splitter } from './splitter.ts';
import type { TokenSet } from './token-set.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';
import type { TokenTable } from '../vocabulary/token-table.ts';

/** Parts are followed one parse at a time, which only a very ambiguous grammar makes this many. */
const MOST_VISITS = 3000;

export interface Allowed {
  /** None of them is empty. */
  readonly sets: TokenSet[];
  readonly crossings: Crossings;
}

/** Finds the text tokens that a state allows if values may repeat, by passing the vocabulary from part to part. */
export class TextTokens {
  readonly #trie: TokenTrie;
  readonly #recogniser: Recogniser;
  readonly #splitter: Splitter;
  readonly #shared: SharedMasks;
  readonly #spellings: MenuSpellings;
  #stamp = 0;
  #sets: TokenSet[] = [];
  /** The frontiers that are waiting to be advanced in this search, each with what follows there. */
  #waiting: Frontier[] = [];
  #begins: Crossings['begins'] = [];
  #ends: Frontier[] = [];
  #visits = 0;

  constructor(tokens: TokenTable, recogniser: Recogniser, shared: SharedMasks) {
    this.#trie = tokens.trie;
    this.#recogniser = recogniser;
    this.#splitter = shared.splitter;
    this.#shared = shared;
    this.#spellings = new MenuSpellings(tokens.trie, shared.pool.meter);
  }

  /** Undefined if the parses are too many. The state's own marks are not passed. */
  allowedIn(state: State): Allowed | undefined {
    this.#visits = 0;
    this.#begins = [];
    this.#ends = [];
    const sets = this.#search(state, this.#shared.root);
    const crossings = { exits: this.#waiting, begins: this.#begins, ends: this.#ends };
    return this.#visits > MOST_VISITS ? undefined : { sets, crossings };
  }

  #search(state: State, start: Frontier): TokenSet[] {
    const recogniser = this.#recogniser;
    this.#stamp = ++this.#shared.searches;
    this.#sets = [];
    const waiting = (this.#waiting = [] as Frontier[]);
    this.#advance(state, start);
    for (let i = 0; i < waiting.length && this.#visits <= MOST_VISITS; i++) {
      const frontier = waiting[i];
      const frames = frontier.takeWaiting();
      // Parses that reach the same frontier go on as one.
      const next =
        frames.length === 1
          ? recogniser.resume(frames[0])
          : recogniser.close(frames.map((frame) => ({ rest: recogniser.pool.empty, frame })));
      this.#advance(next, frontier);
      for (const { rest, frame } of next.marks) this.#cross(rest.payload as Mark, frame, frontier);
    }
    // Frontiers outlive grammars, and would keep this one alive.
    for (const frontier of waiting) frontier.forgetWaiting();
    return this.#sets;
  }

  #cross(mark: Mark, frame: Frame, frontier: Frontier): void {
    if (mark === 'end') this.#ends.push(frontier);
    else if (typeof mark === 'object')
      this.#begins.push({ frontier, domain: mark, state: this.#recogniser.resume(frame) });
    this.#leave(frame, frontier);
  }

  #advance({ parts }: State, frontier: Frontier): void {
    this.#visits++;
    for (let i = 0; i < parts.length; i++) this.#follow(parts[i].rest, parts[i].frame, frontier);
  }

  #follow(part: Term, frame: Frame, frontier: Frontier): void {
    if (part.lead >= 0) return this.#spellByte(part, part.lead, frame, frontier);
    if (part.narrow) return this.#spell(part, frame, frontier);
    if (part.kind === TermKind.Menu) return this.#spellMenu(part, frame, frontier);
    const { inside, exits } = this.#splitter.split(part, frontier);
    if (inside && !this.#sets.includes(inside)) this.#sets.push(inside);
    if (!exits) return;
    this.#reach(exits);
    this.#leave(frame, exits);
  }

  /** Narrow parts seldom recur, so they go byte by byte, through frontiers that do. */
  #spell(part: Term, frame: Frame, frontier: Frontier): void {
    const { pool } = this.#recogniser;
    const edges = edgesOf(pool, part);
    for (let i = 0, byte = 0; i < edges.length; i++) {
      for (byte = Math.max(byte, firstByte(edges[i].from)); byte <= firstByte(edges[i].to); byte++) {
        this.#spellByte(part, byte, frame, frontier);
      }
    }
  }

  #spellByte(part: Term, byte: number, frame: Frame, frontier: Frontier): void {
    const { pool } = this.#recogniser;
    const child = frontier.child(byte, this.#trie, pool.meter);
    const rest = child ? afterByte(pool, part, byte) : pool.nothing;
    if (!child || rest === pool.nothing) return;
    this.#reach(child);
    if (rest.nullable) this.#leave(frame, child);
    if (rest !== pool.empty) this.#follow(rest, frame, child);
  }

  #spellMenu(menu: Term, frame: Frame, frontier: Frontier): void {
    const range = rangeOf(menu);
    const { offer, first, last, read } = range;
    const leave = (option: number, end: Frontier): void => {
      this.#reach(end);
      this.#leave(this.#recogniser.frameOf(offer.after(option), frame), end);
    };
    const shared = first === last ? offer.texts[first].length : sharedLength(range);
    const fork = this.#spellText(offer.texts[first], read, shared, frontier);
    if (!fork?.goesOn(this.#trie)) return;
    if (first === last) return leave(first, fork);
    const inside = this.#spellings.inside(range, shared, fork, leave);
    if (inside.length > 0) this.#sets.push(inside);
  }

  #spellText(text: string, from: number, to: number, start: Frontier): Frontier | undefined {
    const { meter } = this.#recogniser.pool;
    let frontier: Frontier | undefined = start;
    for (let i = from; i < to && frontier; i++) {
      frontier = frontier.child(text.charCodeAt(i), this.#trie, meter);
      if (frontier) this.#reach(frontier);
    }
    return frontier;
  }

  #reach(frontier: Frontier): void {
    if (!frontier.visit(this.#stamp)) return;
    const tokens = frontier.tokens(this.#trie);
    if (tokens.length > 0) this.#sets.push(tokens);
  }

  #leave(frame: Frame, frontier: Frontier): void {
    if (frontier.goesOn(this.#trie) && frontier.wait(frame)) this.#waiting.push(frontier);
  }
}
