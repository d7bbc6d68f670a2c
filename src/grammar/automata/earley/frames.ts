import { adoptEarlierCycle, separateCycles, settledItems } from './cycles.ts';
import { byItem, Frame, Item, ITEM_BYTES, pushKey, settled, type Cycle, type PendingFrame } from './frame.ts';
import type { Meter } from '../meter.ts';
import { listOf } from '../../ir/list-of.ts';
import { ABSENT, PairTable } from '../pair-table.ts';
import { sortDistinct } from '../sort.ts';
import type { Term } from '../terms/term.ts';
import { TupleInterner } from '../tuple-interner.ts';

const FRAME_BYTES = 140;

/** Turns a closure's pending frames into interned ones. */
export class Frames {
  /** What follows the start rule. */
  readonly end = new Frame(0, listOf(), true);
  readonly #meter: Meter;
  readonly #empty: Term;
  readonly #all = [this.end];
  /** The frames of one item, by its rest and frame. */
  readonly #singles = new PairTable();
  readonly #keys = new TupleInterner();
  readonly #interned: Frame[] = [];
  /** The frames of a cycle are interned together. */
  readonly #cycleKeys = new TupleInterner();
  readonly #cycles: Cycle[] = [];

  constructor(meter: Meter, empty: Term) {
    this.#meter = meter;
    this.#empty = empty;
  }

  /** The frame for whatever is followed by `rest`, and then by `frame`. */
  before(rest: Term, frame: Frame): Frame {
    if (rest === this.#empty) return frame;
    const known = this.#singles.get(rest.id, frame.id);
    if (known !== ABSENT) return this.#all[known];
    this.#singles.set(rest.id, frame.id, this.#all.length);
    return this.#create(listOf(new Item(rest, frame)), false);
  }

  /** Gives each pending frame its interned one, callers first. */
  settle(pendingFrames: PendingFrame[]): void {
    const ready: PendingFrame[] = [];
    let settledCount = 0;
    for (let i = 0; i < pendingFrames.length; i++) {
      const pending = pendingFrames[i];
      for (let j = 0; j < pending.items.length; j++) {
        const caller = pending.items[j].frame as PendingFrame;
        if (caller.id >= 0 || caller.result) continue;
        pending.unsettled++;
        (caller.dependants ??= []).push(pending);
      }
      if (pending.unsettled === 0) ready.push(pending);
      for (let next = ready.pop(); next; next = ready.pop()) {
        next.result = this.#settleOne(next);
        if (next.dependants)
          for (const dependant of next.dependants) if (--dependant.unsettled === 0) ready.push(dependant);
        settledCount++;
      }
    }
    // What is left hangs on left recursion.
    if (settledCount === pendingFrames.length) return;
    const { tied, hanging } = separateCycles(pendingFrames.filter(({ result }) => !result));
    this.#settleTogether(tied);
    for (const pending of hanging) pending.result = this.#settleOne(pending);
  }

  #settleOne(pending: PendingFrame): Frame {
    const first = pending.items[0];
    if (pending.items.length === 1) return this.before(first.rest, settled(first.frame));
    this.#normalise(pending);
    const { items, ends } = pending;
    if (items.length === 1 && !ends) return this.before(items[0].rest, items[0].frame);
    pushKey(this.#keys, pending);
    return (this.#interned[this.#keys.intern()] ??= this.#create(items.slice(), ends));
  }

  #settleTogether(pendingFrames: PendingFrame[]): void {
    pendingFrames.sort((a, b) => a.id - b.id);
    for (const pending of pendingFrames) this.#normalise(pending);
    if (adoptEarlierCycle(pendingFrames)) return;
    for (const pending of pendingFrames)
      pushKey(this.#cycleKeys.push(pending.id).push(pending.items.length), pending);
    const key = this.#cycleKeys.intern();
    const isNew = key === this.#cycles.length;
    const cycle = (this.#cycles[key] ??= {
      terms: pendingFrames.map(({ term }) => term),
      frames: pendingFrames.map(({ items, ends }) => this.#create(items, ends)),
    });
    pendingFrames.forEach((pending, index) => (pending.result = cycle.frames[index]));
    if (!isNew) return;
    for (const frame of cycle.frames) {
      frame.items = settledItems(frame.items);
      frame.cycle = cycle;
    }
  }

  /** Sorts the items, and turns tail calls into jumps so that right recursion builds no stack. */
  #normalise(pending: PendingFrame): void {
    const { items } = pending;
    if (items.length === 1 && items[0].frame.id >= 0 && items[0].rest !== this.#empty) return;
    const jumped: Item[] = [];
    for (let i = 0; i < items.length; i++) {
      const item = items[i];
      const frame = settled(item.frame);
      if (item.rest === this.#empty && frame.id >= 0) {
        if (frame.ends) pending.ends = true;
        for (let j = 0; j < frame.items.length; j++) jumped.push(frame.items[j]);
      } else jumped.push(frame === item.frame ? item : new Item(item.rest, frame));
    }
    this.#meter.spend(jumped.length);
    pending.items = sortDistinct(jumped, byItem);
  }

  #create(items: Item[], ends: boolean): Frame {
    this.#meter.hold(FRAME_BYTES + ITEM_BYTES * items.length, false);
    const frame = new Frame(this.#all.length, items, ends);
    this.#all.push(frame);
    return frame;
  }
}
