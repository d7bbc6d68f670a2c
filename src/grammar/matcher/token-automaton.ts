import { compile } from '../automata/compile.ts';
import type { Recogniser } from '../automata/earley/recogniser.ts';
import type { State } from '../automata/earley/frame.ts';
import { Memory } from '../automata/memory/memory.ts';
import { joined, NO_STRANDS } from '../automata/memory/threads.ts';
import { isThreaded, Tracker } from '../automata/memory/tracker.ts';
import { TupleInterner } from '../automata/tuple-interner.ts';
import { grammarError, GrammarError, locate } from '../ir/diagnostic.ts';
import type { RuleSet } from '../ir/rule-set.ts';
import { VocabularyBinding } from './binding.ts';
import { NamedTokens } from './named-tokens.ts';
import type { SharedMasks } from './shared-masks.ts';
import { TextTokens } from './text-tokens.ts';
import { bytesHeldBy, isDense, paint, type TokenSet } from './token-set.ts';
import { Role, type TokenTable } from '../vocabulary/token-table.ts';

export const REJECTED = -1;

/** Painting more bits or words than this for each mask is slower than keeping the finished mask. */
const COSTLIEST_PAINT = 6000;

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
  readonly #starts = new Map<RuleSet, number>();
  readonly #moves = new TupleInterner();
  readonly #targets: (number | undefined)[] = [];
  readonly #masks = new Map<number, readonly TokenSet[]>();

  constructor(tokens: TokenTable, shared: SharedMasks) {
    this.tracker = new Tracker(shared.pool);
    this.#recogniser = this.tracker.recogniser;
    this.#tokens = tokens;
    this.#text = new TextTokens(tokens, this.tracker, shared);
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
    let strands =
      role === Role.Text ? tracker.scan(state, bytes, offsets[token], offsets[token + 1]) : NO_STRANDS;
    for (const thread of state.tokens.length > 0 ? tracker.threadsOf(state) : []) {
      const memory = Memory.afterRun(thread.memory, bytes, offsets[token], offsets[token + 1]);
      strands = joined(strands, this.#named.scan(thread.state, token), memory);
    }
    const next = tracker.close(strands);
    return next ? tracker.keep(next) : REJECTED;
  }

  #namedTokensIn(state: State): TokenSet[] {
    const sets = this.#named.allowedIn(state);
    // Within a scope, each is one control token that a literal spells out.
    return isThreaded(state) ? sets.filter(([token]) => this.next(state.id, token) !== REJECTED) : sets;
  }

  #allowedIn(state: State): readonly TokenSet[] {
    const { meter } = this.#recogniser.pool;
    meter.startOperation();
    let sets = this.#text.allowedIn(state);
    if (state.tokens.length > 0) {
      const named = this.#namedTokensIn(state);
      for (const set of named) meter.bytes += bytesHeldBy(set);
      sets = [...sets, ...named];
    }
    if (state.ends && this.#tokens.ends.length > 0) sets = [...sets, this.#tokens.ends];
    if (sets.length === 0) {
      const cause = state.ends ? 'has no end token' : 'has no token for any text that may come next';
      throw grammarError('vocabulary_dead_end', `The output cannot go on: this vocabulary ${cause}.`);
    }

    meter.bytes += 100 + 8 * sets.length;
    let cost = 0;
    for (let i = 0; i < sets.length; i++) cost += sets[i].length;
    if (cost <= COSTLIEST_PAINT + (sets.some(isDense) ? this.#tokens.wordCount : 0)) return sets;
    const mask = new Uint32Array(this.#tokens.wordCount);
    paint(mask, sets);
    meter.bytes += bytesHeldBy(mask);
    return [mask];
  }
}
