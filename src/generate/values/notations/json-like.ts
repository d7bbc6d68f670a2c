import { TERMINATORS, type Cursor } from '../cursor.ts';
import { closed, opened, pastScalar, type ContainerKind, type Place } from '../place.ts';
import { readJsonNext, readJsonValue } from './json-drafts.ts';
import { unescape } from './loose-strings.ts';
import { allowed, jsonQuoting, unescaped, type Notation, type Opening, type Quoting } from './notation.ts';

/** How a notation of brackets and commas differs from JSON. */
export interface Dialect {
  /** Stands on both sides of a string, which has no escapes unless this is JSON's quote. */
  mark: string;
  /** Around the outermost object, whose keys then end in `=`. */
  parentheses: boolean;
}

const BRACKETS = { object: '{}', array: '[]' };

/** JSON, Python's keyword arguments and Gemma's marked strings. */
export function jsonLike(dialect: Dialect): Notation {
  const { mark, parentheses } = dialect;
  const isJson = mark === '"';
  const quoted = (close: string): Quoting => (isJson ? jsonQuoting(close) : unescaped(mark, close));
  const keyEnds = parentheses ? ['=', ':'] : [':'];
  const quotings = {
    key: keyEnds.flatMap((end) => [unescaped('', end), quoted(mark + end)]),
    string: [quoted(mark)],
    word: [unescaped('', '')],
  };
  return {
    advance: (place, char) => advance(dialect, place, char),
    readValue: (draft, state, lead) => readJsonValue(dialect, draft, state, lead),
    readNext: (draft, state, place) => readJsonNext(dialect, draft, state, place),
    pastLead: pastSpace,
    enter: (lead, kind) => pastSpace(lead).after(BRACKETS[kind][0]),
    openings: (cursor) => openings(dialect, cursor),
    quotings: (of) => quotings[of],
  };
}

export const JSON_NOTATION = jsonLike({ mark: '"', parentheses: false });

function advance(dialect: Dialect, place: Place, char: string): Place {
  const { part, offset, container } = place;
  const { mark, parentheses } = dialect;
  if (part === 'outside') return place;
  if (part === 'key' || part === 'scalar') return within(dialect, place, char);
  if (part === 'envelope')
    return char === (parentheses ? '(' : '{') ? opened(place, 'object', offset, offset + 1) : place;
  if (' \t\n\r'.includes(char)) return place;
  if ('}])'.includes(char)) return closed(place, offset + 1);
  if (char === ',') return { ...place, part: 'gap', leadFrom: offset + 1 };
  const start = { raw: char, closer: char === mark[0] ? mark : '', isEscaped: false };
  if (part === 'gap' && container?.kind === 'object') return { ...place, ...start, part: 'key' };
  const kind: ContainerKind | undefined = char === '{' ? 'object' : char === '[' ? 'array' : undefined;
  return kind ? opened(place, kind, offset, offset + 1) : { ...place, ...start, part: 'scalar' };
}

function within(dialect: Dialect, place: Place, char: string): Place {
  const { part, closer, offset, isEscaped } = place;
  const raw = place.raw + char;
  if (closer) {
    const isEnd =
      !isEscaped && char === closer.at(-1) && raw.length >= 2 * closer.length && raw.endsWith(closer);
    if (!isEnd) return { ...place, raw, isEscaped: closer === '"' && char === '\\' && !isEscaped };
    if (part === 'scalar') return pastScalar(place, offset + 1);
    const key = raw.slice(closer.length, -closer.length);
    return { ...place, key: closer === '"' ? unescape(key) : key, raw: '', closer: '' };
  }
  if (part === 'scalar') {
    const isEnd = `${TERMINATORS} \t\r`.includes(char);
    return isEnd ? advance(dialect, pastScalar(place), char) : { ...place, raw };
  }
  if (char === ':' || (char === '=' && dialect.parentheses))
    return { ...place, part: 'lead', key: place.raw || place.key, raw: '', leadFrom: offset + 1 };
  return char.trim() ? { ...place, raw } : place;
}

function openings({ parentheses }: Dialect, cursor: Cursor): Opening[] {
  const { container, count } = cursor.place;
  if (!container) return [];
  const closer = parentheses && !container.outer.container ? ')' : BRACKETS[container.kind][1];
  const member = count > 0 ? cursor.after(',') : cursor;
  const start = member && pastSpace(member);
  const mayStart = start?.lookahead.nextBytes(start.position).some((byte) => {
    const next = start.afterByte(byte)?.place;
    return (
      next && (next.part === 'key' || next.part === 'scalar' || next.container?.outer.container === container)
    );
  });
  const isMarked = start && !mayStart && start.lookahead.forcedReference(start.position) !== undefined;
  return allowed([
    {
      kind: container.kind === 'object' ? 'key' : 'item',
      separated: member,
      cursor: mayStart || isMarked ? start : undefined,
    },
    { kind: 'close', cursor: cursor.after(closer) ?? pastSpace(cursor).after(closer) },
  ]);
}

/** Takes the white space that the layout has here. Where any will do, that is a space after a comma or a colon. */
function pastSpace(cursor: Cursor): Cursor {
  if (cursor.after('\t')) return (/[,:]$/.test(cursor.text) && cursor.after(' ')) || cursor;
  const next = cursor.after(' ') ?? cursor.after('\n');
  return next ? pastSpace(next) : cursor;
}
