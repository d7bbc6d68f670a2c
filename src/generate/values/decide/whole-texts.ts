import type { Cursor } from '../cursor.ts';
import { unescape } from '../notations/loose-strings.ts';
import type { Place } from '../place.ts';

/** Past any of these, the texts are taken to be too many to list. */
const MOST_TEXTS = 2000;
const MOST_STEPS = 30_000;
const MOST_BRANCHES = 64;
const LONGEST_TEXT = 400;

export interface WholeText {
  /** Past it, and in a key's case at its value's lead. */
  cursor: Cursor;
  /** Without quotes or escapes. */
  text: string;
}

/** Every scalar that may be written from a value's lead, or undefined if there are many. */
export function wholeScalars(lead: Cursor): WholeText[] | undefined {
  const start = lead.place.notation.pastLead(lead);
  const isSame = ({ part, container, count }: Place): boolean =>
    part === 'scalar' && container === lead.place.container && count === lead.place.count;
  return start ? search(start, (cursor) => (isSame(cursor.place) ? scalarEndingAt(cursor) : 'astray')) : [];
}

/** Every key that may be written from its start, or undefined if there are many. */
export function wholeKeys(start: Cursor): WholeText[] | undefined {
  return search(start, (cursor) => {
    const { part, key, container } = cursor.place;
    if (part === 'lead' && container?.kind === 'object')
      return { whole: { cursor, text: key }, isLast: true };
    // In YAML, a first key looks like a scalar until its colon.
    return part === 'key' || (part === 'scalar' && start.place.part === 'lead') || cursor.after(':')
      ? {}
      : 'astray';
  });
}

type Verdict = 'astray' | { whole?: WholeText; isLast?: boolean };

function scalarEndingAt(cursor: Cursor): Verdict {
  const { raw, closer } = cursor.place;
  const opener = raw.startsWith(closer) ? closer.length : 0;
  const isOpened = !closer.startsWith(raw) || raw === closer;
  const ended = isOpened && !/^(?:\[\]?|\{\}?)$/.test(raw) ? cursor.ended() : undefined;
  const body = raw.slice(opener);
  return ended ? { whole: { cursor: ended, text: closer === '"' ? unescape(body) : body } } : {};
}

function search(start: Cursor, judge: (cursor: Cursor) => Verdict): WholeText[] | undefined {
  const found = new Map<string, WholeText>();
  const stack = [start];
  for (let steps = 0; stack.length > 0; steps++) {
    const cursor = stack.pop() as Cursor;
    const verdict = cursor === start ? {} : judge(cursor);
    if (verdict === 'astray') continue;
    const { whole, isLast } = verdict;
    const spelling = whole?.cursor.text.slice(start.text.length) ?? '';
    if (whole && !found.has(spelling)) found.set(spelling, whole);
    if (isLast) continue;
    const next = branchesOf(cursor);
    const isTooLong = cursor.text.length - start.text.length > LONGEST_TEXT;
    if (next.length > MOST_BRANCHES || found.size > MOST_TEXTS || steps > MOST_STEPS || isTooLong)
      return undefined;
    stack.push(...next.reverse());
  }
  return [...found.values()];
}

/** Leaves out other spellings of the same text. */
function branchesOf(cursor: Cursor): Cursor[] {
  const { lookahead, position, place } = cursor;
  const control = lookahead.forcedReference(position);
  const bytes = [...lookahead.nextBytes(position)].filter((byte) => {
    const char = String.fromCharCode(byte);
    if (place.isEscaped) return char !== 'u' && char !== '/';
    return place.raw !== '' || char.trim() !== '';
  });
  const next = [
    control === undefined ? undefined : cursor.afterToken(control),
    ...bytes.map((byte) => cursor.afterByte(byte)),
  ];
  return next.filter((branch) => branch !== undefined);
}
