import { compile } from '../automata/compile.ts';
import type { Recogniser } from '../automata/earley/recogniser.ts';
import type { State } from '../automata/earley/frame.ts';
import { Memory } from '../automata/memory/memory.ts';
import { join } from '../automata/memory/threads.ts';
import { isThreaded, Tracker } from '../automata/memory/tracker.ts';
import { TupleInterner } from '../automata/tuple-interner.ts';
import { grammarError, GrammarError, locate } from '../ir/diagnostic.ts';
import type { RuleSet } from '../ir/rule-set.ts';
import { VocabularyBinding } from './binding.ts';
import { NamedTokens } from './named-tokens.ts';
import { walkWithParser } from './parser-walk.ts';
import { Repeats, type Crossings } from './repeats.ts';
import type { SharedMasks } from './shared-masks.ts';
import { TextTokens, type Allowed } from './text-tokens.ts';
import { bytesHeldBy, clearBits, isDense, paint, type TokenSet } from './token-set.ts';
import { Role, type TokenTable } from '../vocabulary/token-table.ts';

export const REJECTED = -1;

/** Painting more bits or words than this for each mask is slower than keeping the finished mask. */
const COSTLIEST_PAINT = 6000;
const TEXT_BYTES = 400;

/**
 * A lazily built automaton over tokens, for all the grammars that meet one vocabulary. States are
 * integers. Everything in here is a cache, and is dropped as a whole when it grows too large.
 */
export class TokenAutomaton {
  readonly tracker: Tracker;
  readonly #tokens: TokenTable;
  readonly #recogniser: Recogniser;
  readonly #text: TextTokens;
  readonly #named: NamedTokens;
  readonly #repeats: Repeats;
  readonly #starts = new Map<RuleSet, number>();
  readonly #moves = new TupleInterner();
  readonly #targets: (number | undefined)[] = [];
  readonly #masks = new Map<number, TokenSet[]>();
  /** By the state of the parser, which serves many memories. */
  readonly #texts = new Map<State, Allowed>();

  constructor(tokens: TokenTable, shared: SharedMasks) {
    this.tracker = new Tracker(shared.pool);
    this.#recogniser = this.tracker.recogniser;
    this.#repeats = new Repeats(tokens.trie, this.tracker);
    this.#tokens = tokens;
    this.#text = new TextTokens(tokens, this.#recogniser, shared);
    this.#named = new NamedTokens(tokens, this.#recogniser, shared);
  }

  get recogniser(): Recogniser {
    return this.#recogniser;
  }

  get bytes(): number {
    return this.#recogniser.pool.meter.bytes;
  }

  knows(ruleSet: RuleSet): boolean {
    return this.#starts.has(ruleSet);
  }

  start(ruleSet: RuleSet): number {
    let start = this.#starts.get(ruleSet);
    if (start !== undefined) return start;
    const { pool } = this.#recogniser;
    pool.meter.startOperation();
    const binding = new VocabularyBinding(this.#tokens, pool);
    const term = compile(pool, ruleSet, binding);
    const faults = binding.unknown.length === 0 && term === pool.nothing ? binding.unusable : binding.unknown;
    if (faults.length > 0) throw new GrammarError(locate(faults, ruleSet.source));
    this.#starts.set(ruleSet, (start = this.tracker.keep(this.tracker.start(term))));
    return start;
  }

  ends(state: number): boolean {
    return this.#recogniser.states[state].ends;
  }

  /** The state after `token`, or `REJECTED`. An end token leads to a state that allows only end tokens. */
  next(state: number, token: number): number {
    const move = this.#moves.push(state).push(token).intern();
    if (move === this.#targets.length) this.#targets.push(undefined);
    return (this.#targets[move] ??= this.#advance(this.#recogniser.states[state], token));
  }

  /** The tokens that a state allows, ready for `paint`. */
  allowed(state: number): readonly TokenSet[] {
    let sets = this.#masks.get(state);
    if (!sets) this.#masks.set(state, (sets = this.#allowedIn(this.#recogniser.states[state])));
    return sets;
  }

  #advance(state: State, token: number): number {
    const recogniser = this.#recogniser;
    recogniser.pool.meter.startOperation();
    recogniser.pool.meter.retain(48);
    const role = this.#tokens.roles[token];
    if (role === Role.End) return state.ends ? recogniser.start(recogniser.pool.empty).id : REJECTED;
    const { bytes, offsets } = this.#tokens.packed;
    const { tracker } = this;
    const strands = role === Role.Text ? tracker.scan(state, bytes, offsets[token], offsets[token + 1]) : [];
    for (const thread of state.tokens.length > 0 ? tracker.threadsOf(state) : []) {
      const items = this.#named.scan(thread.state, token);
      if (items.length > 0)
        join(strands, items, this.#tokens.bytesOf(token).reduce(Memory.after, thread.memory));
    }
    const next = tracker.close(strands);
    return next ? tracker.keep(next) : REJECTED;
  }

  #namedTokensIn(state: State): TokenSet[] {
    const sets = this.#named.allowedIn(state);
    // Within a scope, each is one control token that a literal spells out.
    return isThreaded(state) ? sets.filter(([token]) => this.next(state.id, token) !== REJECTED) : sets;
  }

  #textTokensIn(state: State): TokenSet[] {
    const { meter } = this.#recogniser.pool;
    const { trie, wordCount } = this.#tokens;
    const threads = this.tracker.threadsOf(state);
    const sets: TokenSet[] = [];
    const crossings: Crossings[] = [];
    for (const thread of threads) {
      let allowed = this.#texts.get(thread.state);
      if (!allowed) {
        allowed = this.#text.allowedIn(thread.state);
        if (!allowed) return walkWithParser(this.tracker, trie, state);
        if (isThreaded(state)) {
          this.#texts.set(thread.state, allowed);
          meter.bytes += TEXT_BYTES + 8 * (allowed.sets.length + allowed.crossings.exits.length);
        }
      }
      for (const set of allowed.sets) sets.push(set);
      crossings.push(allowed.crossings);
    }
    const refused = this.#repeats.refusedIn(threads, crossings);
    if (refused.length === 0 || sets.length === 0) return sets;
    const mask = new Uint32Array(wordCount);
    paint(mask, sets);
    const { end, firstToken, tokens } = trie;
    for (const node of refused) clearBits(mask, tokens, firstToken[node], firstToken[end[node]]);
    meter.bytes += bytesHeldBy(mask);
    return mask.some(Boolean) ? [mask] : [];
  }

  #allowedIn(state: State): TokenSet[] {
    const { meter } = this.#recogniser.pool;
    meter.startOperation();
    const sets = this.#textTokensIn(state);
    for (const set of state.tokens.length > 0 ? this.#namedTokensIn(state) : []) {
      sets.push(set);
      meter.bytes += bytesHeldBy(set);
    }
    if (state.ends && this.#tokens.ends.length > 0) sets.push(this.#tokens.ends);
    if (sets.length === 0) {
      const cause = state.ends ? 'has no end token' : 'has no token for any text that may come next';
      throw grammarError('vocabulary_dead_end', `The output cannot go on: this vocabulary ${cause}.`);
    }

    const firstDense = Math.max(sets.findIndex(isDense), 0);
    const dense = sets[firstDense];
    sets[firstDense] = sets[0];
    sets[0] = dense;
    meter.bytes += 100 + 8 * sets.length;
    if (sets.reduce((cost, set) => cost + set.length, isDense(dense) ? -dense.length : 0) <= COSTLIEST_PAINT)
      return sets.slice();
    const mask = new Uint32Array(this.#tokens.wordCount);
    paint(mask, sets);
    meter.bytes += bytesHeldBy(mask);
    return [mask];
  }
}
