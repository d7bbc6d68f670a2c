import { compile } from '../automata/compile.ts';
import type { Recogniser } from '../automata/earley/recogniser.ts';
import type { State } from '../automata/earley/frame.ts';
import { Memory } from '../automata/memory/memory.ts';
import { joined, NO_STRANDS } from '../automata/memory/threads.ts';
import { Tracker } from '../automata/memory/tracker.ts';
import { ABSENT, type PairTable } from '../automata/pair-table.ts';
import { grammarError, GrammarError, locate } from '../ir/diagnostic.ts';
import type { RuleSet } from '../ir/rule-set.ts';
import { VocabularyBinding } from './binding.ts';
import { Findings } from './findings.ts';
import type { Mask } from './mask.ts';
import type { MaskMaker } from './mask-maker.ts';
import { NamedTokens } from './named-tokens.ts';
import type { SharedMasks } from './shared-masks.ts';
import { TextTokens } from './text-tokens.ts';
import { bytesHeldBy, isDense } from './token-set.ts';
import { Role, type TokenTable } from '../vocabulary/token-table.ts';

export const REJECTED = -1;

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
  /** By state and token: the next state, less `REJECTED`. */
  readonly #moves: PairTable;
  readonly #findings: Findings;
  readonly #masks: MaskMaker;

  constructor(tokens: TokenTable, shared: SharedMasks) {
    this.tracker = new Tracker(shared.pool);
    this.#recogniser = this.tracker.recogniser;
    this.#tokens = tokens;
    this.#findings = new Findings(shared.largeSets);
    this.#masks = shared.masks;
    this.#moves = shared.moves;
    this.#text = new TextTokens(tokens.trie, this.tracker, shared, this.#findings);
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
    const known = this.#moves.get(state, token);
    if (known !== ABSENT) return known + REJECTED;
    const next = this.#advance(this.#recogniser.states[state], token);
    this.#moves.set(state, token, next - REJECTED);
    return next;
  }

  allowed(id: number): Mask {
    const state = this.#recogniser.states[id];
    return (state.mask ??= this.#allowedIn(state)) as Mask;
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

  #findNamedTokens(state: State): void {
    for (const set of this.#named.allowedIn(state)) {
      // Within a scope, each is one control token that a literal spells out.
      if (state.threads && this.next(state.id, set[0]) === REJECTED) continue;
      if (isDense(set)) this.#recogniser.pool.meter.hold(bytesHeldBy(set), true);
      this.#findings.addSet(set);
    }
  }

  #allowedIn(state: State): Mask {
    const findings = this.#findings;
    this.#recogniser.pool.meter.startOperation();
    findings.clear();
    const refused = this.#text.find(state);
    if (state.tokens.length > 0) this.#findNamedTokens(state);
    if (state.ends) for (const token of this.#tokens.ends) findings.entries.push(token);
    const mask = this.#masks.make(findings, refused);
    if (mask) return mask;
    const cause = state.ends ? 'has no end token' : 'has no token for any text that may come next';
    throw grammarError('vocabulary_dead_end', `The output cannot go on: this vocabulary ${cause}.`);
  }
}
