import { overruledError } from '../../../request/overruled.ts';
import type { Cursor } from '../cursor.ts';
import type { ContainerKind } from '../place.ts';
import { readBracketed } from '../notations/bracketed.ts';
import type { ScalarReading, ValueReading } from '../notations/notation.ts';
import { isAbsent } from '../respell/index.ts';
import { holdsNumber, numberSpellings, withoutUnit } from '../respell/numbers.ts';
import { inputOf } from '../wish.ts';
import { answerInSentence } from './answer-in-sentence.ts';
import { bestValue } from './best-value.ts';
import { chooseCode } from './choose-code.ts';
import { chooseWhole } from './choose-whole.ts';
import { decideMember } from './decide-member.ts';
import { memberId, noteOverruled, type Decision, type Revision, type Subject } from './decision.ts';
import { quoteAt, type QuoteSlot } from './decide-quote.ts';
import { mendDraft } from './mend-draft.ts';
import { requiredKeys } from './required-keys.ts';
import { respell } from './respell-scalar.ts';
import { ScalarSlot } from './scalar-slot.ts';
import { WaysOn } from './ways-on.ts';

const KINDS: ContainerKind[] = ['object', 'array'];

/** Lets the model write a value freely, and writes that value if it is valid in any spelling. */
export async function decideValue(decision: Decision, subject: Subject): Promise<Revision | undefined> {
  const { draft, ledger, leftOut } = decision;
  const { member, lead, draftOffset } = subject;
  const { notation, container, key } = lead.place;
  const read = (): Promise<ValueReading> =>
    draft.read(draftOffset, (text, state) => notation.readValue(text, state, lead.place));
  const slot = new ScalarSlot(lead, ledger.releasedEnd);
  const coded = leftOut.has(memberId(lead.place, key)) ? undefined : decision.job.codes.at(lead.place);
  const code = coded && (await chooseCode(decision, subject, coded, Boolean(wayToOmit(decision, subject))));
  if (code) return goOn(decision, code.cursor, code.next);

  let reading = await read();
  if (reading.kind === 'scalar' && mendDraft(decision, subject, slot, reading)) reading = await read();
  const isLeftOut = member && container?.kind === 'object' && leftOut.has(memberId(lead.place, key));
  if (reading.kind !== 'scalar') {
    const inside = isLeftOut ? undefined : notation.enter(lead, reading.kind);
    if (inside && reading.kind === 'array') await unfoldArray(decision, subject);
    if (inside) return decideFrom(decision, inside, draftOffset + reading.length);
    reading = await draft.read(draftOffset, readBracketed);
  }
  const next = reading.length === undefined ? undefined : draftOffset + reading.length;
  if (isLeftOut) return decideFrom(decision, member, next);

  const quote = quoteAt(decision, lead, slot);
  const start =
    next === undefined ? (slot.begin(reading.text, 'string') ?? quote?.begin(reading.text)) : undefined;
  if (start) return { cursor: start };
  const respelt = next === undefined ? undefined : await respell(decision, slot, subject, reading, quote);
  if (respelt === 'repeat') return decideRepeat(decision, subject, slot, reading.text, next);
  if (respelt) return goOn(decision, respelt, next);

  const answer = container || quote ? undefined : await answerInSentence(decision, subject, slot, reading);
  const written = answer && (await respell(decision, slot, subject, answer, undefined));
  if (written && written !== 'repeat') return goOn(decision, written, next);
  return decideInvalid(decision, subject, slot, quote, answer ?? reading, next);
}

async function unfoldArray({ draft }: Decision, { lead: { place }, draftOffset }: Subject): Promise<void> {
  const { unfoldArray: unfold } = place.notation;
  const unfolding = unfold && (await draft.read(draftOffset, (text, state) => unfold(text, state, place)));
  if (unfolding) draft.rewrite(draftOffset, unfolding.length, unfolding.text);
}

/** No spelling of the model's value is valid. `next` is where the draft goes on after it. */
async function decideInvalid(
  decision: Decision,
  { member, lead }: Subject,
  slot: ScalarSlot,
  quote: QuoteSlot | undefined,
  reading: ScalarReading,
  next: number | undefined,
): Promise<Revision | undefined> {
  const { notation, container } = lead.place;
  const isMeantAbsent = isAbsent(reading);
  const inside = KINDS.map((kind) => notation.enter(lead, kind)).find(Boolean);
  const mayBeLeftOut = member !== undefined && slot.isHeld && isOptional(member, lead);
  const nothing = slot.write('null', 'word');
  if (isMeantAbsent && nothing) return goOn(decision, nothing, next);
  if (isMeantAbsent && mayBeLeftOut) {
    // The items after it move up.
    if (container?.kind === 'array') noteOverruled(decision, lead.place, reading.text);
    return leaveOut(decision, member, lead, next);
  }
  if (inside && isMeantAbsent) return decideFrom(decision, inside, { kind: 'close' });
  // Elsewhere than after a key, a string in YAML could be the start of an object.
  const isOfValidType =
    numberSpellings(reading.text).length > 0
      ? slot.takesNumbers
      : container?.kind === 'object' && slot.takesStrings;
  // The model starts again inside the object or array that is asked for.
  if (inside && !isOfValidType) return enterAnew(decision, inside);

  const overruled = noteOverruled(decision, lead.place, reading.text);
  const written = (quote ? quote.writePart(reading.text) : slot.writeFirstWords(reading.text)) ?? nothing;
  decision.value = { offset: lead.text.length, confidence: 1 - decision.removed };
  if (written) return goOn(decision, written, next);
  const isCopied =
    slot.takesNumbers && holdsNumber(inputOf(decision.job), withoutUnit(reading.text) ?? reading.text);
  // An array that lacks a number shifts the others, so an item counts as required.
  if (mayBeLeftOut && !(isCopied && container?.kind === 'array'))
    return leaveOut(decision, member, lead, next);
  if (isCopied && decision.job.request.whenOverruled !== 'report') throw overruledError(overruled, true);
  return writeBest(decision, slot, lead, next, await quote?.candidates(reading.text));
}

/** Decides what comes where a member could start, and if that is an item, the item too. */
export async function decideFrom(...given: Parameters<typeof decideMember>): Promise<Revision | undefined> {
  const next = await decideMember(...given);
  return next && 'lead' in next ? decideValue(given[0], next) : next;
}

/** An item that its array has already is left out, if the array can end or the model has another to follow it. */
async function decideRepeat(
  decision: Decision,
  subject: Subject,
  slot: ScalarSlot,
  wanted: string,
  next: number | undefined,
): Promise<Revision | undefined> {
  const { member, lead } = subject;
  const { notation, container } = lead.place;
  noteOverruled(decision, lead.place, wanted);
  if (!member || next === undefined || !slot.isHeld) return writeBest(decision, slot, lead, next, undefined);
  const following = await decision.draft.read(next, (text, state) =>
    notation.readNext(text, state, member.place),
  );
  if (container?.kind === 'array' && following.kind === 'item') return leaveOut(decision, member, lead, next);
  return wayToOmit(decision, subject)?.(next) ?? writeBest(decision, slot, lead, next, undefined);
}

/** If the schema lets a value be left out or be null: what does that, given where the draft goes on. */
export function wayToOmit(
  decision: Decision,
  { member, lead }: Subject,
): ((next: number) => Promise<Revision | undefined> | Revision) | undefined {
  if (member && isOptional(member, lead)) return (next) => leaveOut(decision, member, lead, next);
  const nothing = new ScalarSlot(lead, decision.ledger.releasedEnd).write('null', 'word');
  return nothing && ((next) => goOn(decision, nothing, next));
}

async function writeBest(
  decision: Decision,
  slot: ScalarSlot,
  lead: Cursor,
  next: number | undefined,
  spans: { cursor: Cursor }[] | undefined,
): Promise<Revision | undefined> {
  const options = spans?.length ? spans : slot.isHeld ? slot.wholes : undefined;
  if (options?.length) {
    const { option, confidence } = await chooseWhole(decision, options, options !== spans);
    decision.value = { offset: lead.text.length, confidence };
    return goOn(decision, option.cursor, next);
  }
  decision.abandoned = lead.text.length;
  // A search would give every seed the same value.
  const isDrawn = decision.job.request.sampler.temperature > 0;
  return slot.isHeld && !isDrawn ? bestValue(decision, lead) : undefined;
}

/** After a scalar, the draft also says how the model goes on. */
function goOn(
  decision: Decision,
  cursor: Cursor,
  next: number | undefined,
): Promise<Revision | undefined> | Revision {
  // The model has not seen a rewritten draft, so it might not go on as that does.
  const isLeftToModel = !decision.agreed.text.startsWith(cursor.text) && !decision.draft.isRewritten;
  if (cursor.place.container) return decideFrom(decision, cursor, next, isLeftToModel);
  return cursor.position.ends ? { cursor, isEnd: true } : { cursor: cursor.after('}') ?? cursor };
}

function leaveOut(
  decision: Decision,
  member: Cursor,
  { place }: Cursor,
  next: number | undefined,
): Promise<Revision | undefined> {
  decision.value = undefined;
  if (place.container?.kind === 'object') decision.leftOut.add(memberId(place, place.key));
  return decideFrom(decision, member, next);
}

function enterAnew(decision: Decision, inside: Cursor): Promise<Revision | undefined> | Revision {
  const item = inside.place.notation.openings(inside).find(({ kind }) => kind === 'item');
  return item ? { cursor: item.cursor } : decideFrom(decision, inside, undefined);
}

function isOptional(member: Cursor, { place }: Cursor): boolean {
  const { container, key } = place;
  if (container?.kind === 'array') return new WaysOn(member, new Set()).mayLeave(container);
  if (member.place.part !== 'lead') return !requiredKeys(member, container).includes(key);
  // Before YAML's first key, the shortest way on may be no object at all, such as null.
  const { ends, keys } = new WaysOn(member, new Set());
  const other = keys.find(({ text }) => text !== key);
  return ends.length > 0 || (other !== undefined && !requiredKeys(other.cursor, container).includes(key));
}
