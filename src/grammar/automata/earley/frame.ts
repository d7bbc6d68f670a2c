import { listOf } from '../../ir/list-of.ts';
import type { Thread } from '../memory/threads.ts';
import { TermKind, type Term } from '../terms/term.ts';
import type { TupleInterner } from '../tuple-interner.ts';

/** Match `rest`, then go on with `frame`. */
export class Item {
  readonly rest: Term;
  readonly frame: Frame;

  constructor(rest: Term, frame: Frame) {
    this.rest = rest;
    this.frame = frame;
  }
}

/** A position in a grammar from which some sentence can be finished. The parser's equal positions are one object. */
export class State {
  /** Its index in the recogniser's `states`, or -1. */
  id = -1;
  /** The regular parts that can match next, each with what follows it. */
  readonly parts: readonly Item[];
  /** Likewise for token references. */
  readonly tokens: readonly Item[];
  /** And for marks. */
  readonly marks: readonly Item[];
  /** Whether the text so far is a sentence. */
  readonly ends: boolean;
  /** Set by the tracker within some scope. The parts and tokens are then those of all the threads, each of which can be finished. */
  readonly threads: readonly Thread[] | undefined;
  /** For the matcher: the tokens that it allows. */
  mask: object | undefined = undefined;

  constructor(
    parts: readonly Item[],
    tokens: readonly Item[],
    marks: readonly Item[],
    ends: boolean,
    threads?: readonly Thread[],
  ) {
    this.parts = parts;
    this.tokens = tokens;
    this.marks = marks;
    this.ends = ends;
    this.threads = threads;
  }
}

export const NO_ITEMS: readonly Item[] = listOf();

/** The estimated size of an item that a frame or a state keeps. */
export const ITEM_BYTES = 48;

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
  /** The frames that left recursion tied it to, itself among them. */
  cycle: Cycle | undefined = undefined;
  resumed: State | undefined = undefined;

  constructor(id: number, items: Item[], ends: boolean) {
    this.id = id;
    this.items = items;
    this.ends = ends;
  }
}

/** The frame of one call or part while a closure is still collecting who waits for it. */
export class PendingFrame extends Frame {
  readonly term: Term;
  result: Frame | undefined = undefined;
  unsettled = 0;
  dependants: PendingFrame[] | undefined = undefined;

  constructor(term: Term, first: Item) {
    super(-1 - term.id, [first], false);
    this.term = term;
  }
}

export interface Cycle {
  readonly terms: readonly Term[];
  readonly frames: readonly Frame[];
}

/** Parts come first in a state, then token references, then marks. */
export const rankOf = ({ rest: { kind } }: Item): number =>
  kind === TermKind.Mark ? 2 : kind === TermKind.Token ? 1 : 0;

export function byPlace(a: Item, b: Item): number {
  return rankOf(a) - rankOf(b) || a.rest.id - b.rest.id;
}

export function byItem(a: Item, b: Item): number {
  return a.rest.id - b.rest.id || a.frame.id - b.frame.id;
}

export function settled(frame: Frame): Frame {
  return frame.id < 0 ? ((frame as PendingFrame).result ?? frame) : frame;
}

export function pushKey(keys: TupleInterner, { ends, items }: PendingFrame): void {
  keys.push(ends ? 1 : 0);
  for (let i = 0; i < items.length; i++) keys.push(items[i].rest.id).push(items[i].frame.id);
}
