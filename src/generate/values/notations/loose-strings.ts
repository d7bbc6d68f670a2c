import type { Place } from '../place.ts';
import type { DraftState, ScalarReading } from './notation.ts';

const ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };
const ESCAPE = /\\(?:u([\da-fA-F]{4})|([bfnrt])|(["'\\/]))/g;
const UNFINISHED_ESCAPE = /(?<!\\)((?:\\\\)*)\\(?:u[\da-fA-F]{0,3})?$/;
/** A line that starts another member, which shows that the string before it lacks its closing quote. */
const NEXT_KEY = /^,?[ \t]*\r?\n\s*"[^"\n]*"\s*:/;
/** What shows, after a comma, that a member follows and not more of a sentence; and what may yet show it. */
const MEMBERS = {
  object: {
    whole: /^\s*(?:(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*')\s*:|\w+=|[})])/,
    start: /^\s*(?:"(?:[^"\\\n]|\\.?)*"?\s*|'[^'\n]*'?\s*|\w*)$/,
  },
  array: { whole: /^\s*(?:["'[\]{]|(?:-?\d[\d.eE+-]*|true|false|null)\s*[,\]])/, start: /^\s*[\w.+-]*\s*$/ },
};

/** A backslash that starts no escape stands for itself, as in `C:\Users` and `\d`. */
export function unescape(body: string): string {
  return body.replace(ESCAPE, (_, hex?: string, letter?: string, itself?: string) =>
    hex ? String.fromCharCode(parseInt(hex, 16)) : (itself ?? ESCAPES[letter as string]),
  );
}

/** Whether a quote after this start of a string is as likely to belong to its text as to end it. */
export function mayBeInnerQuote(body: string): boolean {
  return /(?:^|[\s\d([{<:=])$/.test(body) || hasOpenQuote(body);
}

function hasOpenQuote(body: string): boolean {
  return body.split('"').length % 2 === 0;
}

/**
 * Reads a string that starts with its quote at `from`, and may hold bare quotes and line breaks.
 * `closers` are the brackets that may follow it.
 */
export function readString(
  draft: string,
  from: number,
  state: DraftState,
  place: Place,
  closers: string,
): ScalarReading | undefined {
  const quote = draft[from];
  const upTo = (end: number, length: number | undefined): ScalarReading => {
    const body = draft.slice(from + 1, end).replace(UNFINISHED_ESCAPE, '$1');
    // A draft may be cut between the two escapes of one character.
    const text = length === undefined ? unescape(body).replace(/\p{Cs}$/u, '') : unescape(body);
    return { kind: 'scalar', text, isQuoted: true, length };
  };
  let lastQuote: number | undefined;
  for (let at = from + 1; at < draft.length; at++) {
    if (draft[at] === '\\') at++;
    else if (',\r\n'.includes(draft[at]) && NEXT_KEY.test(draft.slice(at))) return upTo(at, at);
    else if (draft[at] === quote) {
      const isEnd = endsString(draft.slice(from + 1, at), draft.slice(at), state, place, closers);
      if (isEnd === undefined) return undefined;
      if (isEnd) return upTo(at, at + 1);
      lastQuote = at;
    }
  }
  if (state === 'open') return undefined;
  if (state === 'cut') return upTo(draft.length, undefined);
  return lastQuote === undefined ? upTo(draft.length, draft.length) : upTo(lastQuote, lastQuote + 1);
}

/** `rest` starts with the quote. Undefined if more of the draft is needed. */
function endsString(
  body: string,
  rest: string,
  state: DraftState,
  { container }: Place,
  closers: string,
): boolean | undefined {
  const [, space, next = ''] = /^.(\s*)(.)?/s.exec(rest) as RegExpExecArray;
  const isOpen = state === 'open';
  const isPaired = rest[0] !== '"' || !hasOpenQuote(body);
  if (space.includes('\n') && isPaired) return true;
  if (next === '') return isOpen ? undefined : true;
  if (closers.includes(next)) return true;
  if (next === ',' && closers !== '') {
    if (!mayBeInnerQuote(body)) return true;
    const member = rest.slice(rest.indexOf(',') + 1);
    const { whole, start } = MEMBERS[container?.kind ?? 'object'];
    if (whole.test(member)) return true;
    return start.test(member) ? (isOpen ? undefined : true) : false;
  }
  if (!isPaired) return false;
  // Text follows the quote. That is a comment or a key with no comma, unless the line has a later quote to end at.
  const [line] = /^[^\n]*/.exec(rest.slice(1)) as RegExpExecArray;
  const pieces = line.split(rest[0]);
  if (/^\w+$/.test(pieces[0]) && pieces[1]?.startsWith(':')) return true;
  if (pieces[0].trim() === '' && pieces[2]?.trimStart().startsWith(':')) return true;
  if (isOpen && line.length === rest.length - 1 && !pieces[pieces[0].trim() === '' ? 2 : 1]) return undefined;
  return pieces.length === 1 && (state !== 'cut' || line.length < rest.length - 1);
}
