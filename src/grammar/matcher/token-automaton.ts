import { compile } from '../automata/compile.ts';
import { Recogniser } from '../automata/earley/recogniser.ts';
import type { State } from '../automata/earley/frame.ts';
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
  readonly #tokens: TokenTable;
  readonly #recogniser: Recogniser;
  readonly #text: TextTokens;
  readonly #named: NamedTokens;
  readonly #starts = new Map<RuleSet, number>();
  readonly #moves = new TupleInterner();
  readonly #targets: (number | undefined)[] = [];
  readonly #masks = new Map<number, TokenSet[]>();

  constructor(tokens: TokenTable, shared: SharedMasks) {
    this.#recogniser = new Recogniser(shared.pool);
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
    this.#starts.set(ruleSet, (start = this.#recogniser.start(term).id));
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
    const items = role === Role.Text ? recogniser.scan(state, bytes, offsets[token], offsets[token + 1]) : [];
    if (state.tokens.length > 0) items.push(...this.#named.scan(state, token));
    return items.length > 0 ? recogniser.close(items).id : REJECTED;
  }

  #allowedIn(state: State): TokenSet[] {
    const { meter } = this.#recogniser.pool;
    meter.startOperation();
    const sets = this.#text.allowedIn(state);
    for (const set of state.tokens.length > 0 ? this.#named.allowedIn(state) : []) {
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
