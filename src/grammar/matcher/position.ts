import type { RuleSet } from '../ir/rule-set.ts';
import type { Mask } from './mask.ts';
import type { MaskCache } from './mask-cache.ts';
import { REJECTED, type TokenAutomaton } from './token-automaton.ts';

/** A place in one output. Positions never change their meaning, so matchers can share them. */
export class Position {
  readonly previous: Position | undefined;
  /** Tokens since the start. */
  readonly length: number;
  readonly #cache: MaskCache;
  readonly #ruleSet: RuleSet;
  readonly #token: number;
  #state: number;
  #epoch: number;

  protected constructor(cache: MaskCache, ruleSet: RuleSet, state: number, previous?: Position, token = -1) {
    this.previous = previous;
    this.length = previous ? previous.length + 1 : 0;
    this.#cache = cache;
    this.#ruleSet = ruleSet;
    this.#token = token;
    this.#state = state;
    this.#epoch = cache.epoch;
  }

  static start(cache: MaskCache, ruleSet: RuleSet): Position {
    cache.makeRoomFor(ruleSet);
    return new Position(cache, ruleSet, cache.automaton.start(ruleSet));
  }

  get ends(): boolean {
    const state = this.#currentState();
    return this.#cache.automaton.ends(state);
  }

  after(token: number): Position | undefined {
    const state = this.#currentState();
    const next = this.#cache.automaton.next(state, token);
    return next === REJECTED ? undefined : new Position(this.#cache, this.#ruleSet, next, this, token);
  }

  get allowed(): Mask {
    const state = this.#currentState();
    return this.#cache.automaton.allowed(state);
  }

  /** Where this is in the cache's automaton; good until any position is next used. */
  locate(): { automaton: TokenAutomaton; state: number } {
    const state = this.#currentState();
    return { automaton: this.#cache.automaton, state };
  }

  /** May replace the cache's automaton. */
  #currentState(): number {
    this.#cache.evictIfFull();
    if (this.#epoch !== this.#cache.epoch) this.#restore();
    return this.#state;
  }

  /** Replays the output in the automaton that replaced an evicted one. */
  #restore(): void {
    const { automaton, epoch } = this.#cache;
    const before = automaton.bytes;
    const stale: Position[] = [this];
    for (let at = this.previous; at && at.#epoch !== epoch; at = at.previous) stale.push(at);
    for (const position of stale.reverse()) {
      const { previous } = position;
      position.#state = previous
        ? automaton.next(previous.#state, position.#token)
        : automaton.start(this.#ruleSet);
      position.#epoch = epoch;
    }
    this.#cache.noteRestored(automaton.bytes - before);
  }
}
