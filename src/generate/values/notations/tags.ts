import { opened, pastScalar, closed, type Place } from '../place.ts';
import { readUntil } from './json-drafts.ts';
import { allowed, unescaped, type Notation } from './notation.ts';

const OPEN = '<parameter=';
const AFTER_KEY = '>\n';
const CLOSE = '\n</parameter>\n';
const END = '</function>';

const QUOTINGS = {
  key: [unescaped('', AFTER_KEY)],
  string: [unescaped('', CLOSE)],
  word: [unescaped('', CLOSE)],
};

/** Qwen's tag for each argument. Only the schema tells a string from JSON there, so every argument is one scalar. */
export const TAGS_NOTATION: Notation = {
  advance,
  readValue(draft, state) {
    const reading = readUntil(draft, 0, CLOSE.trim(), state);
    const text = reading?.length === undefined ? reading?.text : reading.text.replace(/\n$/, '');
    return reading && { ...reading, text: text as string, isQuoted: false };
  },
  readNext(draft, state) {
    const key = /^\s*<parameter=(.*?)>/.exec(draft)?.[1];
    if (key !== undefined) return { kind: 'key', key };
    if (/^\s*<\//.test(draft) || state === 'ended') return { kind: 'close' };
    return state === 'open' && !draft.trimStart().includes('\n') ? undefined : { kind: 'unknown' };
  },
  pastLead: (lead) => lead,
  enter: () => undefined,
  openings: (cursor) =>
    allowed([
      { kind: 'key', cursor: cursor.after(OPEN) },
      { kind: 'close', cursor: cursor.after(END) },
    ]),
  quotings: (of) => QUOTINGS[of],
};

function advance(place: Place, char: string): Place {
  const { part, offset } = place;
  const raw = place.raw + char;
  if (part === 'outside') return place;
  if (part === 'envelope') return char === '\n' ? opened(place, 'object', offset, offset + 1) : place;
  if (part === 'lead' || part === 'scalar') {
    const scalar: Place = { ...place, part: 'scalar', closer: CLOSE };
    return char === '\n' && raw.endsWith(CLOSE) ? pastScalar(scalar, offset + 1) : { ...scalar, raw };
  }
  if (part === 'key' && raw.endsWith(AFTER_KEY))
    return { ...place, part: 'lead', key: raw.slice(0, -AFTER_KEY.length), raw: '', leadFrom: offset + 1 };
  if (part === 'key') return { ...place, raw };
  if (raw === END) return closed(place, offset + 1);
  return raw === OPEN ? { ...place, part: 'key', raw: '' } : { ...place, part: 'gap', raw };
}
