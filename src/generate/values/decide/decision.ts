import type { Overruled } from '../../../request/overruled.ts';
import type { ModelReader } from '../../decode/model-reader.ts';
import type { Job } from '../../job.ts';
import type { Cursor } from '../cursor.ts';
import type { Draft } from '../draft.ts';
import type { Ledger } from '../ledger.ts';
import { pointerAt, type Place } from '../place.ts';

/** What is at hand, and what is found, while the output is decided again from one step that the mask blocked. */
export interface Decision {
  readonly job: Job;
  readonly model: ModelReader;
  readonly ledger: Ledger;
  readonly draft: Draft;
  /** The output, and as much of the blocked token as the grammar allows. */
  readonly agreed: Cursor;
  /** The probability that the mask removed at that step. */
  readonly removed: number;
  /** The members that were left out of this reply, by `memberId`. */
  readonly leftOut: Set<string>;
  readonly overruled: Overruled[];
  /** The value that was decided, if one was: an offset inside it, and how sure the model is of it. */
  value?: { offset: number; confidence: number };
  /** The lead of a value that is now the mask's to finish. */
  abandoned?: number;
}

/** A value's place in the output, and where the draft has the model's own value for it. */
export interface Subject {
  /** Where its member starts. Absent for the outermost value. */
  member: Cursor | undefined;
  lead: Cursor;
  draftOffset: number;
}

/** The output to go on from. */
export interface Revision {
  cursor: Cursor;
  isEnd?: boolean;
}

export function memberId({ container }: Place, key: string): string {
  return `${container?.from} ${key}`;
}

export function noteOverruled(
  { overruled, removed }: Decision,
  place: Place,
  wanted: string,
  pointer = pointerAt(place),
): Overruled {
  const { call } = place;
  const entry = { pointer, ...(call !== undefined && { call }), wanted, probability: removed };
  overruled.push(entry);
  return entry;
}
