import { afterByte } from '../terms/bytes.ts';
import { Closure } from './closure.ts';
import { ITEM_BYTES, NO_ITEMS, PendingFrame, type Frame, type Item, type State } from './frame.ts';
import { Frames } from './frames.ts';
import { afterRun } from '../terms/runs.ts';
import { isPart } from '../terms/parts.ts';
import { sortInPlace } from '../sort.ts';
import { TermKind, type Term } from '../terms/term.ts';
import { TermPool } from '../terms/term-pool.ts';
import { TupleInterner } from '../tuple-interner.ts';

const STATE_BYTES = 200;

const byRest = (a: Item, b: Item): number => a.rest.id - b.rest.id;
const isToken = ({ rest }: Item): boolean => rest.kind === TermKind.Token;
const isMark = ({ rest }: Item): boolean => rest.kind === TermKind.Mark;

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

  close(seeds: readonly Item[]): State {
    if (seeds.length === 1 && seeds[0].rest === this.pool.empty) return this.resume(seeds[0].frame);
    // Within parts, as in most of a key, a string or a number, the parser has nothing new to do.
    let following: State | undefined;
    for (let i = 0; i < seeds.length; i++) {
      const { rest, frame } = seeds[i];
      if (rest === this.pool.empty || !isPart(this.pool, rest) || (rest.nullable && following))
        return this.#closeFully(seeds);
      if (rest.nullable) following = this.resume(frame);
    }
    const items = following
      ? seeds.concat(following.parts, following.tokens, following.marks)
      : seeds.slice();
    sortInPlace(items, byRest);
    for (let i = 1; i < items.length; i++)
      if (items[i].rest === items[i - 1].rest) return this.#closeFully(seeds);
    return this.#intern(items, following?.ends ?? false);
  }

  /** What remains of the items after a byte, ready for `close`. */
  step(items: readonly Item[], byte: number): readonly Item[] {
    let stepped = NO_ITEMS;
    for (let i = 0; i < items.length; i++)
      stepped = this.#withRest(stepped, items[i], afterByte(this.pool, items[i].rest, byte));
    return stepped;
  }

  /** The same after several bytes. Undefined if a part could end on the way. */
  stepRun(items: readonly Item[], bytes: Uint8Array, from: number, to: number): readonly Item[] | undefined {
    let stepped = NO_ITEMS;
    for (let i = 0; i < items.length; i++) {
      const rest = afterRun(this.pool, items[i].rest, bytes, from, to);
      if (!rest) return undefined;
      stepped = this.#withRest(stepped, items[i], rest);
    }
    return stepped;
  }

  /** Most lists have one item, and an array that has been pushed to holds room for seventeen. */
  #withRest(items: readonly Item[], item: Item, rest: Term): readonly Item[] {
    if (rest === this.pool.nothing) return items;
    const stepped = rest === item.rest ? item : { rest, frame: item.frame };
    if (items.length === 0) return [stepped];
    (items as Item[]).push(stepped);
    return items;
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
    const tokens = items.some(isToken) ? items.filter(isToken) : NO_ITEMS;
    // A copy has no spare capacity.
    const marks = items.some(isMark) ? items.filter(isMark).slice() : NO_ITEMS;
    const parts = (
      tokens === marks ? items : items.filter((item) => !isToken(item) && !isMark(item))
    ).slice();
    const state = { id: this.states.length, parts, tokens, marks, ends };
    this.states.push(state);
    this.#interned.push(state);
    this.pool.meter.retain(STATE_BYTES + ITEM_BYTES * items.length);
    return state;
  }
}
