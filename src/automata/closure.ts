import { Draft, type Frame, type Item } from './frames.ts';
import { isLive } from './liveness.ts';
import { isPart } from './parts.ts';
import { Kind, type Callee, type Term } from './term.ts';
import type { TermPool } from './term-pool.ts';

/** Earley's prediction and completion: from some items to all the parts that can match next. */
export class Closure {
  /** By part and by called rule. */
  readonly drafts = new Map<Term, Draft>();
  ends = false;
  readonly #pool: TermPool;
  readonly #stamp: number;
  readonly #returns: Frame[] = [];
  readonly #predictions: Draft[] = [];

  /** `stamp` differs from that of every earlier closure. */
  constructor(pool: TermPool, stamp: number, seeds: readonly Item[]) {
    this.#pool = pool;
    this.#stamp = stamp;
    for (const seed of seeds) this.#resume(seed);
    for (const frame of this.#returns) {
      this.ends ||= frame.ends;
      for (const item of frame.items) this.#resume(item);
    }
    for (const draft of this.#predictions) this.#enter((draft.term.payload as Callee)(), pool.empty, draft);
  }

  #resume({ rest, frame }: Item): void {
    this.#enter(rest, this.#pool.empty, frame);
    if (rest.nullable && frame.stamp !== this.#stamp) {
      frame.stamp = this.#stamp;
      this.#returns.push(frame);
    }
  }

  /**
   * Finds the ways for `term` to start a non-empty match. Whoever meets a nullable term steps over
   * it at once, so a rule never completes in the closure that predicts it.
   */
  #enter(term: Term, rest: Term, frame: Frame): void {
    const pool = this.#pool;
    pool.meter.spend(1);
    for (; term.kind === Kind.Cat && !isPart(pool, term); term = term.items[1]) {
      const [head, tail] = term.items;
      this.#enter(head, pool.cat(tail, rest), frame);
      if (!head.nullable) return;
    }
    if (term === pool.empty) return;
    if (term.kind === Kind.Call || isPart(pool, term)) {
      if (isLive(pool, term)) this.#wait(term, { rest, frame });
    } else if (term.kind === Kind.Or) {
      for (const option of term.items) this.#enter(option, rest, frame);
    } else {
      const [item] = term.items;
      this.#enter(item, pool.cat(pool.repeat(item, Math.max(term.min - 1, 0), term.max - 1), rest), frame);
    }
  }

  #wait(term: Term, item: Item): void {
    let draft = this.drafts.get(term);
    if (!draft) {
      this.drafts.set(term, (draft = new Draft(term)));
      if (term.kind === Kind.Call) this.#predictions.push(draft);
    }
    draft.items.push(item);
  }
}
