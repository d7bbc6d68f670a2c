import type { Cursor } from '../cursor.ts';
import type { ContainerKind, Place } from '../place.ts';

/** Whether a draft can go on, was ended by the model, or has reached its limit. */
export type DraftState = 'open' | 'ended' | 'cut';

/** A string, number or word as the model wrote it, however loosely. */
export interface ScalarReading {
  kind: 'scalar';
  /** Without quotes or escapes. */
  text: string;
  isQuoted: boolean;
  /** How much of the draft it takes. Absent if the draft was cut inside it. */
  length: number | undefined;
}

/** `length` takes the draft to where the first member starts. */
export type ValueReading = ScalarReading | { kind: ContainerKind; length: number };

/** What the model does between members. An item's `length` leads to its value, if the notation can read that. */
export type Intention =
  | { kind: 'close' }
  | { kind: 'item'; length: number | undefined; indent?: number }
  | { kind: 'key'; key: string; indent?: number }
  | { kind: 'unknown' };

/** One way to go on between members: just before a key or an item, past a closing bracket, or to the end. */
export interface Opening {
  kind: 'key' | 'item' | 'close' | 'end';
  cursor: Cursor;
  /** Before the space that leads an item, which the model's tokens start with. */
  separated?: Cursor;
  indent?: number;
}

export interface Unfolding {
  length: number;
  text: string;
}

export interface Quoting {
  open: string;
  close: string;
  escape(text: string): string;
}

/**
 * A way to write values, such as JSON or YAML. It follows text that the grammar has allowed, reads text that the
 * model wrote freely, and proposes spellings, of which the grammar is the judge.
 */
export interface Notation {
  /** `char` is one UTF-16 unit, at `place.offset`. */
  advance(place: Place, char: string): Place;
  /** Reads from the value's lead. Undefined while an open draft has yet to settle it. */
  readValue(draft: string, state: DraftState, lead: Place): ValueReading | undefined;
  /** Reads from where a member starts. Undefined likewise. */
  readNext(draft: string, state: DraftState, place: Place): Intention | undefined;
  /**
   * For an array that the draft starts at `lead` in a form which `readNext` cannot follow: how long it is, and the
   * same in a form that it can. Null for any other array.
   */
  unfoldArray?: (draft: string, state: DraftState, lead: Place) => Unfolding | null | undefined;
  /** Past the white space before a scalar. */
  pastLead(lead: Cursor): Cursor | undefined;
  /** Where the first member starts, if the value may be of this kind. */
  enter(lead: Cursor, kind: ContainerKind): Cursor | undefined;
  openings(cursor: Cursor): Opening[];
  /** The likeliest first. A key's `close` takes it to the value's lead. */
  quotings(of: 'key' | 'string' | 'word'): readonly Quoting[];
}

export const unescaped = (open: string, close: string): Quoting => ({ open, close, escape: (text) => text });

export const jsonQuoting = (close: string): Quoting => ({
  open: '"',
  close,
  escape: (text) => JSON.stringify(text).slice(1, -1),
});

/** Keeps the openings that the grammar allows. */
export function allowed(openings: (Omit<Opening, 'cursor'> & { cursor: Cursor | undefined })[]): Opening[] {
  return openings.filter((opening): opening is Opening => opening.cursor !== undefined);
}
