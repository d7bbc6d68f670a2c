import type { RuleSet } from '../../ir/rule-set.ts';
import type { Mask } from '../mask.ts';
import type { MaskCache } from '../mask-cache.ts';
import { Position } from '../position.ts';
import { REJECTED, type TokenAutomaton } from '../token-automaton.ts';
import { Role } from '../../vocabulary/token-table.ts';
import { Replay } from './replay.ts';
import type { Waiting, Watch } from './watch.ts';

interface LazyGrammar {
  readonly cache: MaskCache;
  readonly ruleSet: RuleSet;
  readonly watch: Watch;
}

/** A place in an output whose grammar waits for a trigger. It takes only its history from `Position`. */
export class LazyPosition extends Position {
  readonly hasFired: boolean;
  readonly #grammar: LazyGrammar;
  readonly #place: Waiting | Replay;

  constructor(
    grammar: LazyGrammar,
    place: Waiting | Replay = grammar.watch.start,
    previous?: LazyPosition,
    hasFired = false,
  ) {
    super(grammar.cache, grammar.ruleSet, REJECTED, previous);
    this.hasFired = hasFired;
    this.#grammar = grammar;
    this.#place = place;
  }

  override get ends(): boolean {
    const { automaton, state } = this.locate();
    return automaton.ends(state);
  }

  override after(token: number): Position | undefined {
    const { cache, watch } = this.#grammar;
    const place = this.#place;
    if (place instanceof Replay || cache.tokens.roles[token] === Role.End) {
      const next = this.#replay.after(token);
      return next && new LazyPosition(this.#grammar, next, this, this.hasFired);
    }
    const next = watch.after(place, token);
    return next && new LazyPosition(this.#grammar, next, this, next instanceof Replay);
  }

  override get allowed(): Mask {
    if (!(this.#place instanceof Replay)) return this.#grammar.watch.allowed(this.#place);
    const { automaton, state } = this.locate();
    return automaton.allowed(state);
  }

  override locate(): { automaton: TokenAutomaton; state: number } {
    return this.#replay.locate();
  }

  get #replay(): Replay {
    return this.#place instanceof Replay ? this.#place : this.#grammar.watch.freeText;
  }
}
