import { NAME_CHARACTER } from '../../../grammar/frontends/tools/parts.ts';
import type { Weighing } from '../../sampling/weigh.ts';
import type { Cursor } from '../cursor.ts';
import { JSON_NOTATION } from '../notations/json-like.ts';
import { asBullet } from '../notations/yaml.ts';
import { pastScalar, scalarJustFinished, type Place } from '../place.ts';
import { chooseWhole } from './choose-whole.ts';
import { decideFrom, decideValue } from './decide-value.ts';
import type { Decision, Revision, Subject } from './decision.ts';

const EMPTY = /^\s*(?:\{\s*\}|\[\s*\])/;

/** Finds what the mask has blocked the model in, and decides that again. Undefined leaves the step to the mask. */
export async function decide(
  decision: Decision,
  weighing: Weighing,
  abandoned: number | undefined,
): Promise<Revision | undefined> {
  const { agreed } = decision;
  const { place } = agreed;
  const value = place.part === 'lead' || place.part === 'scalar' ? place : scalarJustFinished(place)?.place;
  if (value && value.leadFrom !== abandoned) {
    if (isPreamble(decision, value)) return withoutPreamble(agreed, weighing);
    const subject = subjectOf(decision, value);
    return subject && decideValue(decision, subject);
  }
  if (place.part === 'outside') return chooseTool(decision);
  const member = value === place || !place.container ? undefined : cursorAt(decision, place.memberFrom);
  return member && decideFrom(decision, member, place.memberFrom);
}

export function subjectOf(decision: Decision, value: Place): Subject | undefined {
  const lead = leadOf(value, cursorAt(decision, value.leadFrom));
  const member = value.container && cursorAt(decision, value.memberFrom);
  return lead && { member, lead, draftOffset: value.leadFrom };
}

function cursorAt({ ledger, draft }: Decision, offset: number): Cursor | undefined {
  const cursor = ledger.cursorAt(offset, draft.text);
  if (cursor?.place.part !== 'scalar') return cursor;
  // Only what follows a bare scalar shows that it has ended, or that it was a bullet.
  return cursor.place.raw === '-' ? asBullet(cursor) : cursor.at(pastScalar(cursor.place));
}

/** YAML's bullet is known for one only at the space after it, so its place is taken from the value's own. */
function leadOf(value: Place, cursor: Cursor | undefined): Cursor | undefined {
  const part = cursor?.place.part === 'gap' ? 'gap' : 'lead';
  return cursor?.at({ ...value, part, offset: value.leadFrom, raw: '', closer: '', isEscaped: false });
}

/** Whether the model wants a fence or a sentence before a JSON answer that can only be an object or array. */
function isPreamble({ draft, agreed }: Decision, { container, part, leadFrom, notation }: Place): boolean {
  if (container || part !== 'lead' || notation !== JSON_NOTATION) return false;
  const wanted = draft.text.slice(leadFrom).trim();
  const start = notation.pastLead(agreed);
  const takesScalars = [...'"-0123456789tfn'].some((first) => start?.after(first));
  return wanted !== '' && !/^[{[]/.test(wanted) && !takesScalars;
}

/** The mask picks the first token as usual, unless that could be one that leaves the answer empty. */
function withoutPreamble(cursor: Cursor, { shares }: Weighing): Revision | undefined {
  const { notation } = cursor.place;
  const starts = [...shares].sort((a, b) => b[1] - a[1]).flatMap(([token]) => cursor.afterToken(token) ?? []);
  const isEmpty = ({ text }: Cursor): boolean => EMPTY.test(text.slice(cursor.text.length));
  if (!starts.some(isEmpty)) return undefined;
  const start =
    starts.find((start) => !isEmpty(start)) ??
    notation.enter(cursor, 'object') ??
    notation.enter(cursor, 'array');
  return start && { cursor: start };
}

/** If the model was naming a tool, compares the whole names. */
async function chooseTool(decision: Decision): Promise<Revision | undefined> {
  const { ledger, agreed, job } = decision;
  let from = agreed.text.length;
  const least = ledger.releasedEnd.text.length;
  while (from > least && NAME_CHARACTER.test(agreed.text[from - 1])) from--;
  for (; from <= agreed.text.length; from++) {
    const start = ledger.cursorAt(from, agreed.text);
    const options = (job.values?.tools?.names ?? []).flatMap((name) => {
      const cursor = start?.after(name);
      const ends = [...'"({>[<\n'].flatMap((char) => cursor?.after(char) ?? []);
      // Free text could go on with any of these.
      return ends.length === 1 ? [{ cursor: ends[0] }] : [];
    });
    if (options.length > 1) return (await chooseWhole(decision, options)).option;
  }
  return undefined;
}
