import { afterByte } from '../terms/bytes.ts';
import { Closure } from './closure.ts';
import { ITEM_BYTES, NO_ITEMS, PendingFrame, type Frame, type Item, type State } from './frame.ts';
import { Frames } from './frames.ts';
import { isPart } from '../terms/parts.ts';
import { sortInPlace } from '../sort.ts';
import { TermKind, type Term } from '../terms/term.ts';
import { TermPool } from '../terms/term-pool.ts';
import { TupleInterner } from '../tuple-interner.ts';

const STATE_BYTES = 200;

const byRest = (a: Item, b: Item): number => a.rest.id - b.rest.id;

/** Whether items that have just read a byte need more than `resume` of the one that may have ended. */
export function needsClosure(items: readonly Item[]): boolean {
  let finished = 0;
  for (let i = 0; i < items.length; i++) {
    const { rest } = items[i];
    if (rest.regular ? rest.nullable && ++finished > 1 : rest.kind !== TermKind.Menu) return true;
  }
  return false;
}

/** An Earley recogniser over lazy automata. It serves every grammar that is compiled into its pool. */
export class Recogniser {
  readonly pool: TermPool;
  readonly states: State[] = [];
  readonly #interned: State[] = [];
  readonly #frames: Frames;
  readonly #keys = new TupleInterner();
  #closures = 0;

  constructor(pool = new TermPool()) {
    this.pool = pool;
    this.#frames = new Frames(pool.meter, pool.empty);
  }

  start(term: Term): State {
    return this.#closeFully([{ rest: term, frame: this.#frames.end }]);
  }

  /** The state once a part has matched. */
  resume(frame: Frame): State {
    return (frame.resumed ??= this.#closeFully([{ rest: this.pool.empty, frame }]));
  }

  /** The frame for a part that is followed by `rest`, and then by `frame`. */
  frameOf(rest: Term, frame: Frame): Frame {
    const pending = new PendingFrame(rest, { rest, frame });
    this.#frames.settle([pending]);
    return pending.result as Frame;
  }

  /** May reorder `seeds`, and keep them. */
  close(seeds: Item[]): State {
    if (seeds.length === 1 && seeds[0].rest === this.pool.empty) return this.resume(seeds[0].frame);
    // Within parts that cannot end yet, as in most of a key or a string, the parser has nothing to do.
    sortInPlace(seeds, byRest);
    for (let i = 0; i < seeds.length; i++) {
      const { rest } = seeds[i];
      if (rest.nullable || !isPart(this.pool, rest) || (i > 0 && rest === seeds[i - 1].rest))
        return this.#closeFully(seeds);
    }
    return this.#intern(seeds, false);
  }

  /** Adds to `stepped` what remains of each item after a byte, ready for `close`. */
  step(items: readonly Item[], byte: number, stepped: Item[]): Item[] {
    for (let i = 0; i < items.length; i++) {
      const item = items[i];
      const rest = afterByte(this.pool, item.rest, byte);
      if (rest !== this.pool.nothing) stepped.push(rest === item.rest ? item : { rest, frame: item.frame });
    }
    return stepped;
  }

  #closeFully(seeds: readonly Item[]): State {
    const { pendingFrames, ends } = new Closure(this.pool, ++this.#closures, seeds);
    this.#frames.settle(pendingFrames);
    const items: Item[] = [];
    for (let i = 0; i < pendingFrames.length; i++) {
      const { term, result } = pendingFrames[i];
      if (term.kind !== TermKind.Call) items.push({ rest: term, frame: result as Frame });
    }
    return this.#intern(sortInPlace(items, byRest), ends);
  }

  /** The items are sorted, and each has a different part or token reference. */
  #intern(items: Item[], ends: boolean): State {
    this.#keys.push(ends ? 1 : 0);
    for (let i = 0; i < items.length; i++) this.#keys.push(items[i].rest.id).push(items[i].frame.id);
    const id = this.#keys.intern();
    if (id < this.#interned.length) return this.#interned[id];
    const parts: Item[] = [];
    let tokens = NO_ITEMS;
    let marks = NO_ITEMS;
    for (let i = 0; i < items.length; i++) {
      const item = items[i];
      if (item.rest.kind === TermKind.Mark) marks = marks.concat(item);
      else if (item.rest.kind !== TermKind.Token) parts.push(item);
      else if (tokens === NO_ITEMS) tokens = items.filter(({ rest }) => rest.kind === TermKind.Token);
    }
    // A copy has no spare capacity.
    const state = { id: this.states.length, parts: parts.slice(), tokens, marks, ends };
    this.states.push(state);
    this.#interned.push(state);
    this.pool.meter.retain(STATE_BYTES + ITEM_BYTES * items.length);
    return state;
  }
}
