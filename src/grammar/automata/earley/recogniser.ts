import { afterByte } from '../terms/bytes.ts';
import { Closure } from './closure.ts';
import { byPlace, Item, ITEM_BYTES, NO_ITEMS, rankOf, State, type Frame } from './frame.ts';
import { ItemSet } from './item-set.ts';
import { listOf } from '../../ir/list-of.ts';
import { Frames } from './frames.ts';
import { afterRun } from '../terms/runs.ts';
import { isPart } from '../terms/parts.ts';
import { sortInPlace } from '../sort.ts';
import { TermKind, type Term } from '../terms/term.ts';
import { TermPool } from '../terms/term-pool.ts';
import { TupleInterner } from '../tuple-interner.ts';

const STATE_BYTES = 200;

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
  readonly states = listOf<State>();
  readonly #interned = listOf<State>();
  readonly #frames: Frames;
  readonly #keys = new TupleInterner();
  readonly #found = new ItemSet();
  #closures = 0;

  constructor(pool = new TermPool()) {
    this.pool = pool;
    this.#frames = new Frames(pool.meter, pool.empty);
  }

  start(term: Term): State {
    return this.#closeFully(listOf(new Item(term, this.#frames.end)));
  }

  /** The state once a part has matched. */
  resume(frame: Frame): State {
    return (frame.resumed ??= this.#closeFully(listOf(new Item(this.pool.empty, frame))));
  }

  /** The frame for a part that is followed by `rest`, and then by `frame`. */
  frameOf(rest: Term, frame: Frame): Frame {
    return this.#frames.before(rest, frame);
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
    const found = this.#found;
    found.size = 0;
    const areDistinct =
      found.addAll(seeds) &&
      (!following ||
        (found.addAll(following.parts) && found.addAll(following.tokens) && found.addAll(following.marks)));
    return areDistinct
      ? this.#intern(found.items, found.size, following?.ends ?? false)
      : this.#closeFully(seeds);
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
    const stepped = rest === item.rest ? item : new Item(rest, item.frame);
    if (items.length === 0) return listOf(stepped);
    (items as Item[]).push(stepped);
    return items;
  }

  #closeFully(seeds: readonly Item[]): State {
    const { pendingFrames, ends } = new Closure(this.pool, this.#frames, ++this.#closures, seeds);
    this.#frames.settle(pendingFrames);
    const items = listOf<Item>();
    for (let i = 0; i < pendingFrames.length; i++) {
      const { term, result } = pendingFrames[i];
      if (term.kind !== TermKind.Call) items.push(new Item(term, result as Frame));
    }
    return this.#intern(sortInPlace(items, byPlace), items.length, ends);
  }

  /** The first `count` items are sorted, and each has a different rest. */
  #intern(items: readonly Item[], count: number, ends: boolean): State {
    let partsEnd = 0;
    let tokensEnd = 0;
    this.#keys.push(ends ? 1 : 0);
    for (let i = 0; i < count; i++) {
      this.#keys.push(items[i].rest.id).push(items[i].frame.id);
      const rank = rankOf(items[i]);
      if (rank < 1) partsEnd++;
      if (rank < 2) tokensEnd++;
    }
    const id = this.#keys.intern();
    if (id < this.#interned.length) return this.#interned[id];
    const state = new State(
      slice(items, 0, partsEnd),
      slice(items, partsEnd, tokensEnd),
      slice(items, tokensEnd, count),
      ends,
    );
    state.id = this.states.push(state) - 1;
    this.#interned.push(state);
    this.pool.meter.retain(STATE_BYTES + ITEM_BYTES * count);
    return state;
  }
}

function slice(items: readonly Item[], from: number, to: number): readonly Item[] {
  return from < to ? items.slice(from, to) : NO_ITEMS;
}
