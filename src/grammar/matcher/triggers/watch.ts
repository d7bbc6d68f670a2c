import { ANY_TEXT } from '../../ir/build.ts';
import type { RuleSet } from '../../ir/rule-set.ts';
import { Mask } from '../mask.ts';
import type { MaskCache } from '../mask-cache.ts';
import { Role } from '../../vocabulary/token-table.ts';
import { forEachFiring } from './firings.ts';
import { Replay } from './replay.ts';
import { originOf, type Search, type SearchState } from './search.ts';

/** Where an output is while no trigger has fired. */
export interface Waiting {
  readonly state: SearchState;
  /** By slot, the grammar as it would be had it started there. Absent where the text does not fit. */
  readonly replays: ReadonlyMap<number, Replay>;
  readonly isAtStart: boolean;
}

export interface WatchedTokens {
  /** The token triggers, each with whether it fires only as the first token. */
  readonly triggers: ReadonlyMap<number, boolean>;
  /** The control tokens that free text may hold. */
  readonly preserved: ReadonlySet<number>;
}

/** What a search state alone says about the mask. */
interface Outlook {
  /** Free text, less the tokens that hold the start of a trigger and break the grammar. */
  readonly words: Uint32Array;
  /** The tokens that fire a trigger, by the slot whose grammar must accept them. */
  readonly firing: Map<number, number[]>;
}

const FREE_TEXT: RuleSet = { root: { name: 'root', body: ANY_TEXT }, source: '' };
/** Stands for the grammar's start among the slots. */
const TOKEN_START = -1;
const LARGEST_SEARCH_BYTES = 16 << 20;
/** For more tokens than this, the grammar's whole mask is cheaper than trying each. */
const MOST_TRIED_TOKENS = 64;

/** Watches free text for a grammar's triggers. A matcher and its clones share one. */
export class Watch {
  /** How free text looks to a lookahead: it may end, and nothing is forced. */
  readonly freeText: Replay;
  readonly start: Waiting;
  readonly #cache: MaskCache;
  readonly #grammar: Replay;
  readonly #search: Search;
  readonly #tokens: WatchedTokens;
  readonly #free: Uint32Array;
  readonly #outlooks = new Map<SearchState, Outlook>();
  #latest: { waiting: Waiting; mask: Mask } | undefined;

  constructor(cache: MaskCache, grammar: Replay, search: Search, tokens: WatchedTokens) {
    const { roles, wordCount } = cache.tokens;
    const free = new Uint32Array(wordCount);
    for (let id = 0; id < roles.length; id++)
      if (roles[id] === Role.Text || roles[id] === Role.End) allow(free, id);
    for (const id of tokens.preserved) allow(free, id);
    this.freeText = Replay.start(cache, FREE_TEXT);
    this.start = { state: search.start, replays: new Map(), isAtStart: true };
    this.#cache = cache;
    this.#grammar = grammar;
    this.#search = search;
    this.#tokens = tokens;
    this.#free = free;
  }

  /** A `Replay` if the token fires a trigger, and undefined if it is not allowed. Not for end tokens. */
  after(waiting: Waiting, token: number): Waiting | Replay | undefined {
    if (this.#isTrigger(token, waiting)) return this.#grammar.after(token);
    if (!isAllowed(this.#free, token)) return undefined;
    this.#startOperation();
    const moves = this.#search.read(waiting.state, this.#cache.tokens.bytesOf(token));
    const state = moves[moves.length - 1].to;
    // Many threads began at the same byte, and share their replay.
    const shared = new Map<Replay | number | undefined, Replay | undefined>();
    const replayOf = (slot: number): Replay | undefined => {
      const origin = originOf(slot, moves);
      const key = 'slot' in origin ? waiting.replays.get(origin.slot) : origin.offset;
      if (!shared.has(key))
        shared.set(key, typeof key === 'number' ? this.#grammar.after(token, key) : key?.after(token));
      return shared.get(key);
    };
    if (state.firingSlot !== undefined) return replayOf(state.firingSlot);

    const replays = new Map<number, Replay>();
    state.threads.forEach(({ hasBegun, group }, index) => {
      const slots = !hasBegun ? [] : group ? [2 * index, 2 * index + 1] : [2 * index];
      for (const slot of slots) {
        const replay = replayOf(slot);
        if (replay) replays.set(slot, replay);
      }
    });
    return { state, replays, isAtStart: false };
  }

  allowed(waiting: Waiting): Mask {
    if (this.#latest?.waiting !== waiting)
      this.#latest = { waiting, mask: new Mask(this.#allowedIn(waiting)) };
    return this.#latest.mask;
  }

  #allowedIn(waiting: Waiting): Uint32Array {
    const { words, firing } = this.#outlookOf(waiting.state);
    const breaking = [...firing].flatMap(([slot, tokens]) =>
      this.#refusedBy(slot === TOKEN_START ? this.#grammar : waiting.replays.get(slot), tokens),
    );
    // The grammar is known to start with each of these.
    const triggers = [...this.#tokens.triggers.keys()].filter((token) => this.#isTrigger(token, waiting));
    if (breaking.length === 0 && triggers.every((token) => isAllowed(words, token))) return words;
    const mask = without(words, breaking);
    for (const token of triggers) allow(mask, token);
    return mask;
  }

  #refusedBy(replay: Replay | undefined, tokens: number[]): number[] {
    if (!replay) return tokens;
    if (tokens.length > MOST_TRIED_TOKENS) {
      // A grammar that no token can continue has no mask to ask for.
      if (!tokens.some((token) => replay.after(token))) return tokens;
      const { automaton, state } = replay.locate();
      const mask = new Uint32Array(this.#free.length);
      automaton.allowed(state).paint(mask);
      return tokens.filter((token) => !isAllowed(mask, token));
    }
    return tokens.filter((token) => !replay.after(token));
  }

  #outlookOf(state: SearchState): Outlook {
    this.#startOperation();
    let outlook = this.#outlooks.get(state);
    if (outlook) return outlook;
    const firing = new Map<number, number[]>();
    const breaking: number[] = [];
    forEachFiring(this.#search, state, this.#cache.tokens, this.#tokens.preserved, (token, origin) => {
      if ('offset' in origin && origin.offset > 0) {
        if (!this.#grammar.after(token, origin.offset)) breaking.push(token);
        return;
      }
      const slot = 'slot' in origin ? origin.slot : TOKEN_START;
      if (firing.get(slot)?.push(token) === undefined) firing.set(slot, [token]);
      this.#search.meter.bytes += 8;
    });
    outlook = { words: breaking.length > 0 ? without(this.#free, breaking) : this.#free, firing };
    this.#search.meter.bytes += 300 + (breaking.length > 0 ? this.#free.byteLength : 0);
    this.#outlooks.set(state, outlook);
    return outlook;
  }

  #isTrigger(token: number, { isAtStart }: Waiting): boolean {
    const onlyFirst = this.#tokens.triggers.get(token);
    return onlyFirst !== undefined && (isAtStart || !onlyFirst);
  }

  #startOperation(): void {
    this.#search.meter.startOperation();
    if (this.#search.meter.bytes <= LARGEST_SEARCH_BYTES) return;
    this.#search.forget();
    this.#outlooks.clear();
  }
}

function isAllowed(mask: Uint32Array, id: number): boolean {
  return (mask[id >> 5] & (1 << id)) !== 0;
}

function allow(mask: Uint32Array, id: number): void {
  mask[id >> 5] |= 1 << id;
}

function without(mask: Uint32Array, ids: readonly number[]): Uint32Array {
  const rest = mask.slice();
  for (const id of ids) rest[id >> 5] &= ~(1 << id);
  return rest;
}
