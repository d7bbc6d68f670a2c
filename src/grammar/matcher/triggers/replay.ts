import type { RuleSet } from '../../ir/rule-set.ts';
import type { MaskCache } from '../mask-cache.ts';
import { REJECTED, type TokenAutomaton } from '../token-automaton.ts';

/** A grammar that has read the output from some byte on, which may lie inside a token. */
export class Replay {
  readonly #cache: MaskCache;
  /** Finds the state, given the previous one's. */
  readonly #derive: (automaton: TokenAutomaton, before: number) => number;
  readonly #previous: Replay | undefined;
  #state: number;
  #epoch: number;

  private constructor(
    cache: MaskCache,
    derive: (automaton: TokenAutomaton, before: number) => number,
    previous?: Replay,
  ) {
    const before = previous ? previous.locate().state : REJECTED;
    this.#cache = cache;
    this.#derive = derive;
    this.#previous = previous;
    this.#state = derive(cache.automaton, before);
    this.#epoch = cache.epoch;
  }

  static start(cache: MaskCache, ruleSet: RuleSet): Replay {
    cache.makeRoomFor(ruleSet);
    return new Replay(cache, (automaton) => automaton.start(ruleSet));
  }

  /** After the token from `offset` on. Only a whole token can match a token reference. */
  after(token: number, offset = 0): Replay | undefined {
    const rest = offset === 0 ? undefined : this.#cache.tokens.bytesOf(token).subarray(offset);
    if (rest?.length === 0) return this;
    const next = new Replay(
      this.#cache,
      (automaton, state) => (rest ? afterText(automaton, state, rest) : automaton.next(state, token)),
      this,
    );
    return next.#state === REJECTED ? undefined : next;
  }

  /** Good until any replay or position is next used. */
  locate(): { automaton: TokenAutomaton; state: number } {
    this.#cache.evictIfFull();
    if (this.#epoch !== this.#cache.epoch) this.#restore();
    return { automaton: this.#cache.automaton, state: this.#state };
  }

  #restore(): void {
    const { automaton, epoch } = this.#cache;
    const before = automaton.bytes;
    const stale: Replay[] = [this];
    for (let at = this.#previous; at && at.#epoch !== epoch; at = at.#previous) stale.push(at);
    for (const replay of stale.reverse()) {
      replay.#state = replay.#derive(automaton, replay.#previous ? replay.#previous.#state : REJECTED);
      replay.#epoch = epoch;
    }
    this.#cache.noteRestored(automaton.bytes - before);
  }
}

export function afterText({ tracker }: TokenAutomaton, state: number, bytes: Uint8Array): number {
  tracker.pool.meter.startOperation();
  const next = tracker.after(tracker.recogniser.states[state], bytes);
  return next ? tracker.keep(next) : REJECTED;
}
