import type { Cursor } from '../cursor.ts';
import type { Intention } from '../notations/notation.ts';
import type { Container } from '../place.ts';
import { chooseWhole } from './choose-whole.ts';
import { noteOverruled, type Decision, type Revision, type Subject } from './decision.ts';
import { requiredKeys } from './required-keys.ts';
import { revisionOf, WaysOn } from './ways-on.ts';

/**
 * Decides what comes where a member could start: a key, an item or the container's end. `source` is where the
 * draft says what the model does there, if it does. After a value that has just been decided, the next item is left
 * to the model. Any other item is given back as the subject to decide next.
 */
export async function decideMember(
  decision: Decision,
  cursor: Cursor,
  source: number | Intention | undefined,
  followsValue = false,
): Promise<Revision | Subject | undefined> {
  const { notation, container, part } = cursor.place;
  const ways = new WaysOn(cursor, decision.leftOut);
  const array = container?.kind === 'array' && part !== 'lead' ? container : undefined;
  if (!ways.hasChoice && !array && ways.items.length === 0) return ways.keys[0] ?? ways.ends[0];

  const intention: Intention =
    typeof source === 'number'
      ? await decision.draft.read(source, (text, state) => notation.readNext(text, state, cursor.place))
      : (source ?? { kind: 'unknown' });
  if (intention.kind === 'item') {
    const item = ways.itemNear(intention.indent);
    const draftOffset =
      typeof source === 'number' && intention.length !== undefined ? source + intention.length : undefined;
    if (item && (followsValue || draftOffset === undefined)) return revisionOf(item);
    if (item && draftOffset !== undefined) return { member: cursor, lead: item.cursor, draftOffset };
    if (array && draftOffset !== undefined) await noteSurplus(decision, cursor, draftOffset);
  } else if (intention.kind !== 'unknown' && array && !ways.mayLeave(array)) {
    noteShortfall(decision, cursor, array);
    return ways.items[0] && revisionOf(ways.items[0]);
  }

  const meant =
    intention.kind === 'close'
      ? ways.ends[0]
      : intention.kind === 'key'
        ? ways.keyFor(intention.key, intention.indent)
        : undefined;
  return meant ?? keyThatIsDue(cursor, ways, intention) ?? chooseMember(decision, cursor, ways);
}

/** Where the model is ahead of the required keys, the next of those is written, and no optional one. */
function keyThatIsDue(cursor: Cursor, { keys }: WaysOn, intention: Intention): Revision | undefined {
  if (keys.length === 0 || (intention.kind !== 'close' && intention.kind !== 'key')) return undefined;
  const required = requiredKeys(cursor, keys[0].cursor.place.container);
  const isAhead = intention.kind === 'close' || required.includes(intention.key);
  return isAhead ? keys.find(({ text }) => text === required[0]) : undefined;
}

/** A container in which the model wanted a member stays empty only if that member had to be left out. */
async function chooseMember(
  decision: Decision,
  { place }: Cursor,
  { keys, items, ends }: WaysOn,
): Promise<Revision | undefined> {
  const members: Revision[] = [...keys, ...items.map(revisionOf)];
  const isFirst = place.count === 0 || place.part === 'lead';
  const mayEnd = !isFirst || decision.overruled.length > 0 || members.length === 0;
  const options = mayEnd ? [...members, ...ends] : members;
  return options.length > 0 ? (await chooseWhole(decision, options)).option : undefined;
}

/** Lists the first item that a full array has no room for. */
async function noteSurplus(decision: Decision, { place }: Cursor, draftOffset: number): Promise<void> {
  const reading = await decision.draft.read(draftOffset, (text, state) =>
    place.notation.readValue(text, state, place),
  );
  noteOverruled(decision, place, reading.kind === 'scalar' ? reading.text : `another ${reading.kind}`);
}

/** Lists an array that the model would have ended with too few items. */
function noteShortfall(decision: Decision, { place, text }: Cursor, { pointer, from }: Container): void {
  noteOverruled(decision, place, text.slice(from) + (text[from] === '[' ? ']' : ''), pointer);
}
