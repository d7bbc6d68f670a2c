import { quoteText, YAML_QUOTING } from '../../../grammar/ir/quoting.ts';
import type { Cursor } from '../cursor.ts';
import { closed, opened, pastScalar, scalarFrom, type ContainerKind, type Place } from '../place.ts';
import { unescape } from './loose-strings.ts';
import { allowed, unescaped, type Notation, type Opening, type Quoting } from './notation.ts';
import { readYamlNext, readYamlValue, unfoldFlowList } from './yaml-drafts.ts';

const INDENT = 2;

const quoted = (close: string): Quoting => ({
  open: '"',
  close,
  escape: (text) => quoteText(text, YAML_QUOTING).slice(1, -1),
});

const QUOTINGS = {
  key: [unescaped('', ':'), quoted('":')],
  string: [quoted('"'), unescaped('', '')],
  word: [unescaped('', '')],
};

/** Block YAML. An empty object or array is followed as a scalar, since it is written as one word. */
export const YAML_NOTATION: Notation = {
  advance,
  readValue: readYamlValue,
  readNext: readYamlNext,
  unfoldArray: (draft, state, lead) => unfoldFlowList(draft, state, innerIndent(lead)),
  pastLead: (lead) => (lead.place.container ? lead.after(' ') : lead),
  enter: (lead, kind) => (firstOpenings(lead, kind).length > 0 ? lead : undefined),
  openings(cursor) {
    if (cursor.place.part === 'lead')
      return [...firstOpenings(cursor, 'object'), ...firstOpenings(cursor, 'array')];
    const openings: Opening[] = cursor.position.ends ? [{ kind: 'end', cursor }] : [];
    for (let { container } = cursor.place; container; container = container.outer.container)
      openings.push(
        ...memberAt(cursor, `\n${' '.repeat(container.indent)}`, container.kind, container.indent),
      );
    return openings;
  },
  quotings: (of) => QUOTINGS[of],
};

/** Takes the dash before `cursor` for a bullet, if it may be one. A list's first could also be a minus. */
export function asBullet(cursor: Cursor): Cursor | undefined {
  const item = cursor.after(' ')?.place;
  return item && cursor.at({ ...item, offset: cursor.place.offset });
}

function innerIndent({ container }: Place): number {
  return container ? container.indent + INDENT : 0;
}

function firstOpenings(lead: Cursor, kind: ContainerKind): Opening[] {
  const { container } = lead.place;
  const indent = innerIndent(lead.place);
  const space = container ? ' ' : '';
  const start = container?.kind === 'object' ? `\n${' '.repeat(indent)}` : space;
  const empty = lead.after(space + (kind === 'object' ? '{}' : '[]'));
  return [...memberAt(lead, start, kind, indent), ...allowed([{ kind: 'close', cursor: empty }])];
}

function memberAt(cursor: Cursor, start: string, kind: ContainerKind, indent: number): Opening[] {
  const line = cursor.after(start);
  if (kind === 'array') {
    const dash = line?.after('-');
    return allowed([{ kind: 'item', indent, cursor: dash && asBullet(dash) }]);
  }
  // Where a string may stand, its first letter looks like a key's.
  const isString =
    cursor.place.part === 'lead' && line?.after('"a"')?.after(':') === undefined && line?.after('"a"');
  const mayStart = line?.lookahead
    .nextBytes(line.position)
    .some((byte) => /[A-Za-z"?]/.test(String.fromCharCode(byte)));
  return allowed([{ kind: 'key', indent, cursor: mayStart && !isString ? line : undefined }]);
}

/** Between values, `raw` holds the line break and indent so far, and then a bullet. */
function advance(place: Place, char: string): Place {
  const { part, raw, offset } = place;
  if (part === 'key' || part === 'scalar') return within(place, char);
  if (char === '\n') return { ...place, part: part === 'lead' ? part : 'gap', raw: char };
  if (char === ' ') return raw ? { ...place, raw: raw + char } : place;
  if (char === ':' && part !== 'lead') return keyOfString(place);
  const start = { raw: char, closer: char === '"' ? char : '', isEscaped: false };
  if (!raw) return { ...place, ...start, part: 'scalar' };
  const member = memberOf(place, char === '-' ? 'array' : 'object', raw.length - 1, offset);
  return char === '-'
    ? { ...member, part: 'lead', leadFrom: offset + 1 }
    : { ...member, ...start, part: 'key' };
}

/** Opens a container at a value's first member, or else closes those that are indented deeper. */
function memberOf(place: Place, kind: ContainerKind, indent: number, from: number): Place {
  if (place.part === 'lead') return opened(place, kind, from, place.leadFrom, indent);
  let member = place;
  while (member.container && member.container.indent > indent) member = closed(member, place.memberFrom);
  return { ...member, raw: '' };
}

function within(place: Place, char: string): Place {
  const { part, closer, offset, isEscaped } = place;
  const raw = place.raw + char;
  if (closer) {
    if (isEscaped || char !== closer) return { ...place, raw, isEscaped: char === '\\' && !isEscaped };
    return part === 'scalar'
      ? pastScalar(place, offset + 1)
      : { ...place, key: unescape(raw.slice(1, -1)), raw: '', closer: '' };
  }
  // After a bullet, and at the very start, only what follows a word shows that it was a key or a bullet.
  const first = (kind: ContainerKind): Place =>
    memberOf({ ...place, part: 'lead' }, kind, innerIndent(place), scalarFrom(place));
  if (part === 'scalar' && raw === '- ') return { ...first('array'), part: 'lead', leadFrom: offset };
  if (char === ':') {
    const member = part === 'key' ? place : first('object');
    return { ...member, part: 'lead', key: place.raw || place.key, raw: '', leadFrom: offset + 1 };
  }
  return char === '\n' && part === 'scalar' ? advance(pastScalar(place), char) : { ...place, raw };
}

/** A colon shows that the string just read was the first key of an object. */
function keyOfString({ last, offset }: Place): Place {
  const { place, from } = last as NonNullable<Place['last']>;
  const member = memberOf({ ...place, part: 'lead' }, 'object', innerIndent(place), from);
  return { ...member, part: 'lead', key: unescape(place.raw.slice(1)), closer: '', leadFrom: offset + 1 };
}
