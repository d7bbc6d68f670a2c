import { adoptEarlierCycle, separateCycles, settledItems } from './cycles.ts';
import { byItem, Frame, ITEM_BYTES, pushKey, settled, type Cycle, type Draft, type Item } from './frame.ts';
import type { Meter } from './meter.ts';
import { sortDistinct } from './sort.ts';
import type { Term } from './term.ts';
import { TupleInterner } from './tuple-interner.ts';

const FRAME_BYTES = 140;

/** Turns a closure's drafts into interned frames. */
export class Frames {
  /** What follows the start rule. */
  readonly end = new Frame(0, [], true);
  readonly #meter: Meter;
  readonly #empty: Term;
  readonly #keys = new TupleInterner();
  readonly #interned: Frame[] = [];
  /** The frames of a cycle are interned together. */
  readonly #cycleKeys = new TupleInterner();
  readonly #cycles: Cycle[] = [];
  #count = 1;

  constructor(meter: Meter, empty: Term) {
    this.#meter = meter;
    this.#empty = empty;
  }

  /** Gives each draft its interned frame, callers first. */
  settle(drafts: Draft[]): void {
    const ready: Draft[] = [];
    let settledCount = 0;
    for (let i = 0; i < drafts.length; i++) {
      const draft = drafts[i];
      for (let j = 0; j < draft.items.length; j++) {
        const caller = draft.items[j].frame as Draft;
        if (caller.id >= 0 || caller.result) continue;
        draft.unsettled++;
        (caller.dependants ??= []).push(draft);
      }
      if (draft.unsettled === 0) ready.push(draft);
      for (let next = ready.pop(); next; next = ready.pop()) {
        next.result = this.#settleOne(next);
        if (next.dependants)
          for (const dependant of next.dependants) if (--dependant.unsettled === 0) ready.push(dependant);
        settledCount++;
      }
    }
    // What is left hangs on left recursion.
    if (settledCount === drafts.length) return;
    const { tied, hanging } = separateCycles(drafts.filter(({ result }) => !result));
    this.#settleTogether(tied);
    for (const draft of hanging) draft.result = this.#settleOne(draft);
  }

  #settleOne(draft: Draft): Frame {
    const first = draft.items[0];
    if (draft.items.length === 1 && first.rest === this.#empty) return settled(first.frame);
    this.#normalise(draft);
    pushKey(this.#keys, draft);
    return (this.#interned[this.#keys.intern()] ??= this.#create(draft));
  }

  #settleTogether(drafts: Draft[]): void {
    drafts.sort((a, b) => a.id - b.id);
    for (const draft of drafts) this.#normalise(draft);
    if (adoptEarlierCycle(drafts)) return;
    for (const draft of drafts) pushKey(this.#cycleKeys.push(draft.id).push(draft.items.length), draft);
    const key = this.#cycleKeys.intern();
    const isNew = key === this.#cycles.length;
    const cycle = (this.#cycles[key] ??= {
      terms: drafts.map(({ term }) => term),
      frames: drafts.map((draft) => this.#create(draft)),
    });
    drafts.forEach((draft, index) => (draft.result = cycle.frames[index]));
    if (!isNew) return;
    for (const frame of cycle.frames) {
      frame.items = settledItems(frame.items);
      frame.cycle = cycle;
    }
  }

  /** Sorts the items, and turns tail calls into jumps so that right recursion builds no stack. */
  #normalise(draft: Draft): void {
    const { items } = draft;
    if (items.length === 1 && items[0].frame.id >= 0 && items[0].rest !== this.#empty) return;
    const jumped: Item[] = [];
    for (let i = 0; i < items.length; i++) {
      const item = items[i];
      const frame = settled(item.frame);
      if (item.rest === this.#empty && frame.id >= 0) {
        if (frame.ends) draft.ends = true;
        for (let j = 0; j < frame.items.length; j++) jumped.push(frame.items[j]);
      } else jumped.push(frame === item.frame ? item : { rest: item.rest, frame });
    }
    this.#meter.spend(jumped.length);
    draft.items = sortDistinct(jumped, byItem);
  }

  #create({ items, ends }: Draft): Frame {
    this.#meter.hold(FRAME_BYTES + ITEM_BYTES * items.length, false);
    return new Frame(this.#count++, items.slice(), ends);
  }
}
