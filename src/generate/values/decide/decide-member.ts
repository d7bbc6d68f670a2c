import { pointerOf } from '../../../grammar/frontends/json-schema/document/pointer.ts';
import type { Cursor } from '../cursor.ts';
import type { Intention, Opening } from '../notations/notation.ts';
import type { Container } from '../place.ts';
import { folded } from '../respell/index.ts';
import { chooseWhole } from './choose-whole.ts';
import { decideValue } from './decide-value.ts';
import { memberId, noteOverruled, type Decision, type Revision } from './decision.ts';
import { requiredKeys } from './required-keys.ts';
import { wholeKeys, type WholeText } from './whole-texts.ts';

/**
 * Decides what comes where a member could start: a key, an item or the container's end. `source` is where the
 * draft says what the model does there, if it does. `hasValue` says that a value has just been decided.
 */
export async function decideMember(
  decision: Decision,
  cursor: Cursor,
  source: number | Intention | undefined,
  hasValue = false,
): Promise<Revision | undefined> {
  const { notation, container, part } = cursor.place;
  const openings = notation.openings(cursor);
  const isWanted = ({ cursor: { place }, text }: WholeText): boolean =>
    !decision.leftOut.has(memberId(place, text));
  const keyLists = openings.filter(({ kind }) => kind === 'key').map((opening) => wholeKeys(opening.cursor));
  const keys = keyLists.flatMap((list) => list ?? []).filter(isWanted);
  const items = openings.filter(({ kind }) => kind === 'item');
  const ends = openings.filter(({ kind }) => kind === 'close' || kind === 'end').map(revisionOf);
  const array = container?.kind === 'array' && part !== 'lead' ? container : undefined;
  const hasChoice = keyLists.includes(undefined) || keys.length + items.length + ends.length > 1;
  if (!hasChoice && !array && items.length === 0) return keys[0] ?? ends[0];

  const intention: Intention =
    typeof source === 'number'
      ? await decision.draft.read(source, (text, state) => notation.readNext(text, state, cursor.place))
      : (source ?? { kind: 'unknown' });
  const nearest = <Kind extends { indent?: number }>(list: Kind[], indent = 0): Kind[] =>
    list.toSorted((a, b) => Math.abs((a.indent ?? 0) - indent) - Math.abs((b.indent ?? 0) - indent));

  if (intention.kind === 'item') {
    const [item] = nearest(items, intention.indent);
    const draftOffset =
      typeof source === 'number' && intention.length !== undefined ? source + intention.length : undefined;
    if (item && (hasValue || draftOffset === undefined)) return revisionOf(item);
    if (item && draftOffset !== undefined)
      return decideValue(decision, { member: cursor, lead: item.cursor, draftOffset });
    if (array && draftOffset !== undefined) await noteSurplus(decision, cursor, array, draftOffset);
    if (ends.length > 0 && keys.length === 0) return ends[0];
  } else if (
    intention.kind !== 'unknown' &&
    array &&
    openings.every((opening) => continuesArray(opening, array))
  ) {
    noteOverruled(
      decision,
      cursor.place,
      array.pointer,
      `${cursor.text.slice(array.from)}${cursor.text[array.from] === '[' ? ']' : ''}`,
    );
    return items[0] && revisionOf(items[0]);
  }
  if (intention.kind === 'close' && ends.length > 0) return ends[0];
  if (intention.kind === 'key') {
    const starts = nearest(
      openings.filter(({ kind }) => kind === 'key'),
      intention.indent,
    );
    const own = starts
      .map((opening) => writeKey(opening.cursor, intention.key))
      .find((key) => key && isWanted(key));
    const key = own ?? keys.find(({ text }) => folded(text) === folded(intention.key));
    if (key) return { cursor: key.cursor };
  }

  // Where the model is ahead of the required keys, the next of those is written, and no optional one.
  const required =
    intention.kind === 'unknown' || keys.length === 0
      ? []
      : requiredKeys(cursor, keys[0].cursor.place.container);
  const isAhead =
    intention.kind === 'close' || (intention.kind === 'key' && required.includes(intention.key));
  const due = isAhead ? keys.find(({ text }) => text === required[0]) : undefined;
  if (due) return { cursor: due.cursor };
  const isFirst = cursor.place.count === 0 || part === 'lead';
  const mayEnd = !isFirst || decision.overruled.length > 0 || keys.length + items.length === 0;
  const options: Revision[] = [...keys, ...items.map(revisionOf), ...(mayEnd ? ends : [])];
  return options.length > 0 ? (await chooseWhole(decision, options)).option : undefined;
}

export function continuesArray({ kind, indent }: Opening, array: Container | undefined): boolean {
  return kind === 'item' && (indent ?? array?.indent) === array?.indent;
}

function revisionOf({ kind, cursor, separated = cursor }: Opening): Revision {
  return { cursor: separated, isEnd: kind === 'end' };
}

function writeKey(start: Cursor, text: string): WholeText | undefined {
  const cursor = start.place.notation
    .quotings('key')
    .map(({ open, close, escape }) => start.after(open + escape(text) + close))
    .find((written) => written?.place.part === 'lead' && written.place.key === text);
  return cursor && { cursor, text };
}

/** Lists the first item that a full array has no room for. */
async function noteSurplus(
  decision: Decision,
  { place }: Cursor,
  array: Container,
  draftOffset: number,
): Promise<void> {
  const { draft } = decision;
  const reading = await draft.read(draftOffset, (text, state) =>
    place.notation.readValue(text, state, place),
  );
  const wanted = reading.kind === 'scalar' ? reading.text : `another ${reading.kind}`;
  noteOverruled(decision, place, array.pointer + pointerOf([place.count]), wanted);
}
