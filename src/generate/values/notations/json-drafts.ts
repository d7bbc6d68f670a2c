import type { Place } from '../place.ts';
import type { Dialect } from './json-like.ts';
import { readString, unescape } from './loose-strings.ts';
import type { DraftState, Intention, ScalarReading, ValueReading } from './notation.ts';

const LEAD = /^\s*(?:`{1,3}\w*\s*)?/;

export function readJsonValue(
  { mark, parentheses }: Dialect,
  draft: string,
  state: DraftState,
  lead: Place,
): ValueReading | undefined {
  const from = (LEAD.exec(draft) as RegExpExecArray)[0].length;
  const first = draft.charAt(from);
  if (first === '' && state === 'open') return undefined;
  if (first === '{' || first === '[') return { kind: first === '{' ? 'object' : 'array', length: from + 1 };
  if (mark !== '"' && draft.startsWith(mark, from)) return readUntil(draft, from + mark.length, mark, state);
  const { container } = lead;
  // An answer with no container may still stand in a reply's wrapper.
  const outermost = lead.leadFrom > 0 ? '}' : '';
  const closer = parentheses && !container?.outer.container ? ')' : container?.kind === 'array' ? ']' : '}';
  const closers = container ? closer : outermost;
  if (first === '"' || first === "'") return readString(draft, from, state, lead, closers);
  return readBare(draft, from, state, lead, closers);
}

/** Reads a string that has no escapes and ends at `mark`. */
export function readUntil(
  draft: string,
  from: number,
  mark: string,
  state: DraftState,
): ScalarReading | undefined {
  const end = draft.indexOf(mark, from);
  if (end >= 0)
    return { kind: 'scalar', text: draft.slice(from, end), isQuoted: true, length: end + mark.length };
  if (state === 'open') return undefined;
  const length = state === 'ended' ? draft.length : undefined;
  return { kind: 'scalar', text: draft.slice(from), isQuoted: true, length };
}

function readBare(
  draft: string,
  from: number,
  state: DraftState,
  { container }: Place,
  closers: string,
): ScalarReading | undefined {
  let end = from;
  for (; end < draft.length && !`${closers}\n\``.includes(draft[end]); end++) {
    if (draft[end] !== ',' || !container) continue;
    // No key starts with a digit, so in an object this comma is part of a number such as 2,499.
    const isAfterDigit = container.kind === 'object' && /\d/.test(draft.charAt(end - 1));
    if (!isAfterDigit || /\D/.test(draft.charAt(end + 1))) break;
  }
  if (end === draft.length && state === 'open') return undefined;
  const text = draft
    .slice(from, end)
    .replace(/\s+(?:\/\/|#).*/, '')
    .trim();
  const length = end === draft.length && state === 'cut' ? undefined : end;
  return { kind: 'scalar', text, isQuoted: false, length };
}

export function readJsonNext(
  { mark }: Dialect,
  draft: string,
  state: DraftState,
  place: Place,
): Intention | undefined {
  const from = (/^(?:[\s,]|\/\/.*\n)*/.exec(draft) as RegExpExecArray)[0].length;
  const rest = draft.slice(from).replaceAll(mark, '"');
  if (/^[}\])`]/.test(rest) || (rest === '' && state === 'ended')) return { kind: 'close' };
  if (rest !== '' && !rest.startsWith('/') && place.container?.kind === 'array')
    return { kind: 'item', length: from };
  const key = /^(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|([^\s"':=,{}]+)\s*[:=])/.exec(rest);
  if (key) return { kind: 'key', key: unescape(key[1] ?? key[2] ?? key[3]) };
  return state === 'open' && !rest.includes('\n') ? undefined : { kind: 'unknown' };
}
