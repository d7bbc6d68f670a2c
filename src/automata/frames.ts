import type { Meter } from './meter.ts';
import type { Term } from './term.ts';
import { TupleInterner } from './tuple-interner.ts';

/** Match `rest`, then go on with `frame`. */
export interface Item {
  readonly rest: Term;
  readonly frame: Frame;
}

/**
 * Everything that may follow a term: an Earley item's origin, cut down to the items that wait for
 * that term. Frames are interned, so equal situations meet wherever in the text they arise.
 */
export class Frame {
  /** Negative while the closure that makes it is under way. */
  readonly id: number;
  items: Item[];
  /** Whether the sentence may end here. */
  ends: boolean;
  /** The last closure that returned to it. */
  stamp = 0;

  constructor(id: number, items: Item[], ends: boolean) {
    this.id = id;
    this.items = items;
    this.ends = ends;
  }
}

/** The frame of one call or part while a closure is still collecting who waits for it. */
export class Draft extends Frame {
  readonly term: Term;
  result: Frame | undefined = undefined;
  unsettled = 0;
  readonly dependants: Draft[] = [];

  constructor(term: Term) {
    super(-1 - term.id, [], false);
    this.term = term;
  }
}

const FRAME_BYTES = 140;
const ITEM_BYTES = 48;

function byItem(a: Item, b: Item): number {
  return a.rest.id - b.rest.id || a.frame.id - b.frame.id;
}

export class Frames {
  /** What follows the start rule. */
  readonly end = new Frame(0, [], true);
  readonly #meter: Meter;
  readonly #empty: Term;
  readonly #keys = new TupleInterner();
  /** By key: one frame, or all the frames of a cycle. */
  readonly #groups: Frame[][] = [];
  #count = 1;

  constructor(meter: Meter, empty: Term) {
    this.#meter = meter;
    this.#empty = empty;
  }

  /** Gives each draft its interned frame, callers first. */
  settle(drafts: Draft[]): void {
    const ready: Draft[] = [];
    for (const draft of drafts) {
      for (const { frame } of draft.items) {
        if (frame.id >= 0) continue;
        draft.unsettled++;
        (frame as Draft).dependants.push(draft);
      }
      if (draft.unsettled === 0) ready.push(draft);
    }
    for (const draft of ready) {
      draft.result = this.#settleOne(draft);
      for (const dependant of draft.dependants) if (--dependant.unsettled === 0) ready.push(dependant);
    }
    // What is left hangs on left recursion.
    if (ready.length < drafts.length) this.#settleTogether(drafts.filter(({ result }) => !result));
  }

  #settleOne(draft: Draft): Frame {
    const [first] = draft.items;
    if (draft.items.length === 1 && first.rest === this.#empty) return settled(first.frame);
    this.#normalise(draft);
    this.#pushKey(draft);
    const key = this.#keys.intern();
    return (this.#groups[key] ??= [this.#create(draft)])[0];
  }

  #settleTogether(drafts: Draft[]): void {
    drafts.sort((a, b) => a.id - b.id);
    for (const draft of drafts) this.#normalise(draft);
    for (const draft of drafts) {
      this.#keys.push(draft.id).push(draft.items.length);
      this.#pushKey(draft);
    }
    const key = this.#keys.intern();
    const isNew = key === this.#groups.length;
    const frames = (this.#groups[key] ??= drafts.map((draft) => this.#create(draft)));
    drafts.forEach((draft, index) => (draft.result = frames[index]));
    if (!isNew) return;
    for (const frame of frames)
      frame.items = frame.items.map(({ rest, frame }) => ({ rest, frame: settled(frame) }));
  }

  /** Sorts the items, and turns tail calls into jumps so that right recursion builds no stack. */
  #normalise(draft: Draft): void {
    const items: Item[] = [];
    for (const item of draft.items) {
      const frame = settled(item.frame);
      if (item.rest === this.#empty && frame.id >= 0) {
        draft.ends ||= frame.ends;
        for (const inherited of frame.items) items.push(inherited);
      } else items.push(frame === item.frame ? item : { rest: item.rest, frame });
    }
    this.#meter.spend(items.length);
    draft.items =
      items.length < 2
        ? items
        : items.sort(byItem).filter((item, i) => i === 0 || byItem(item, items[i - 1]) !== 0);
  }

  #pushKey({ ends, items }: Draft): void {
    this.#keys.push(Number(ends));
    for (const { rest, frame } of items) this.#keys.push(rest.id).push(frame.id);
  }

  #create({ items, ends }: Draft): Frame {
    this.#meter.bytes += FRAME_BYTES + ITEM_BYTES * items.length;
    return new Frame(this.#count++, items, ends);
  }
}

function settled(frame: Frame): Frame {
  return frame.id < 0 ? ((frame as Draft).result ?? frame) : frame;
}
