import { afterByte } from '../terms/bytes.ts';
import { Closure } from './closure.ts';
import { ITEM_BYTES, PendingFrame, type Frame, type Item, type State } from './frame.ts';
import { Frames } from './frames.ts';
import { isPart } from '../terms/parts.ts';
import { sortInPlace } from '../sort.ts';
import { TermKind, type Term } from '../terms/term.ts';
import { TermPool } from '../terms/term-pool.ts';
import { TupleInterner } from '../tuple-interner.ts';

const STATE_BYTES = 200;
const NO_ITEMS: readonly Item[] = [];

const byRest = (a: Item, b: Item): number => a.rest.id - b.rest.id;
const isToken = ({ rest }: Item): boolean => rest.kind === TermKind.Token;

/** An Earley recogniser over lazy automata. It serves every grammar that is compiled into its pool. */
export class Recogniser {
  readonly pool: TermPool;
  readonly states: State[] = [];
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

  /** The items after the bytes from `from` up to `to`, ready for `close`. None if that text does not fit. */
  scan(state: State, bytes: Uint8Array, from = 0, to = bytes.length): Item[] {
    let items = this.#step(state.parts, bytes[from], []);
    for (let i = from + 1; i < to && items.length > 0; i++) {
      // Between bytes, the parser is needed only where a part may have ended.
      let finished: Item | undefined;
      let needsClosure = false;
      for (let j = 0; j < items.length && !needsClosure; j++) {
        const { rest } = items[j];
        const hasLeftMenu = !rest.regular && rest.kind !== TermKind.Menu;
        needsClosure = hasLeftMenu || (rest.nullable && finished !== undefined);
        if (rest.nullable) finished = items[j];
      }
      const stepped = this.#step(needsClosure ? this.#closeFully(items).parts : items, bytes[i], []);
      items =
        finished && !needsClosure
          ? this.#step(this.resume(finished.frame).parts, bytes[i], stepped)
          : stepped;
    }
    return items;
  }

  #step(items: readonly Item[], byte: number, stepped: Item[]): Item[] {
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
    if (id < this.states.length) return this.states[id];
    const tokens = items.some(isToken) ? items.filter(isToken) : NO_ITEMS;
    // A copy has no spare capacity.
    const parts = tokens === NO_ITEMS ? items.slice() : items.filter((item) => !isToken(item));
    this.states.push({ id, parts, tokens, ends });
    this.pool.meter.retain(STATE_BYTES + ITEM_BYTES * items.length);
    return this.states[id];
  }
}
