import { counterpartsOf } from './counterparts.ts';
import type { Cursor } from './cursor.ts';
import { unescape } from './notations/loose-strings.ts';
import { scalarFrom, scalarJustFinished, type Place } from './place.ts';

/** A string of free text that has grown past this is streamed, and can no longer become null or be left out. */
const HELD_LENGTH = 48;
/** So is any other scalar, past this. */
const LONGEST_HELD = 2000;

/** The offset from which the output might still be taken back, were the model to be overruled next. */
export function holdFrom(cursor: Cursor, isStreaming: boolean, toolNames: readonly string[]): number {
  const { place } = cursor;
  const { part, offset, raw, closer } = place;
  const finished = scalarJustFinished(place);
  if (finished) return memberHold(finished.place);
  if (part === 'envelope') return offset;
  if (part === 'outside') return offset - nameStartLength(cursor, toolNames);
  const isLong = part === 'scalar' && raw.length > (closer ? HELD_LENGTH : LONGEST_HELD);
  if (!isLong || !(isStreaming || raw.length > LONGEST_HELD || isFreeText(cursor))) return memberHold(place);
  // The last word is held, since a string that proves too long ends before it.
  return Math.max(scalarFrom(place) + raw.lastIndexOf(' '), offset - HELD_LENGTH);
}

/** So long as it starts as an earlier item does, it may turn out to be a repeat. */
function isFreeText(cursor: Cursor): boolean {
  const start = unescape(cursor.place.raw.slice(cursor.place.closer.length, -1));
  return cursor.isFree && !counterpartsOf(cursor).some((text) => text.startsWith(start));
}

/** An opening bracket is held with the first member, since the two may be one token. */
function memberHold({ memberFrom, count }: Place): number {
  return count === 0 ? memberFrom - 1 : memberFrom;
}

/** The length of the start of a tool's name that the output ends in, where the grammar takes only names. */
function nameStartLength(cursor: Cursor, toolNames: readonly string[]): number {
  if (toolNames.length < 2 || cursor.isFree) return 0;
  const tail = cursor.text.slice(-Math.max(...toolNames.map(({ length }) => length)));
  const from = [...tail].findIndex((_, at) => toolNames.some((name) => name.startsWith(tail.slice(at))));
  return from < 0 ? 0 : tail.length - from;
}
