import { counterpartsOf } from '../counterparts.ts';
import type { Cursor } from '../cursor.ts';
import type { ScalarReading } from '../notations/notation.ts';
import { withPlainNumber } from '../plain-spelling.ts';
import { folded, respellings, separatorSpellings, type Respelling } from '../respell/index.ts';
import { chooseWhole } from './choose-whole.ts';
import type { QuoteSlot } from './decide-quote.ts';
import { noteOverruled, type Decision, type Subject } from './decision.ts';
import type { ScalarSlot } from './scalar-slot.ts';

/** Past a valid spelling of the value that the model meant, if it has one. It is a `repeat` if only `uniqueItems` refuses it. */
export async function respell(
  decision: Decision,
  slot: ScalarSlot,
  { lead, draftOffset }: Subject,
  reading: ScalarReading,
  quote: QuoteSlot | undefined,
): Promise<Cursor | 'repeat' | undefined> {
  const own = ownSpelling(lead, decision.draft.text.slice(draftOffset, draftOffset + (reading.length ?? 0)));
  const plainly = (cursor: Cursor): Cursor => withPlainNumber(cursor, (text) => slot.write(text, 'word'));
  if (own && decision.ledger.canReach(own)) return plainly(own);

  const choose = async (cursors: Cursor[]): Promise<Cursor> => {
    const { option, confidence } = await chooseWhole(
      decision,
      cursors.map((cursor) => ({ cursor })),
    );
    if (cursors.length > 1) decision.value = { offset: lead.text.length, confidence };
    return option.cursor;
  };
  const earlier = new Set(counterpartsOf(lead));
  const first = (candidates: Iterable<Respelling>): Promise<Cursor> | 'repeat' | undefined => {
    for (const { as, texts, isGuess } of candidates) {
      const valid = texts.map((text) => slot.write(text, as)).filter((cursor) => cursor !== undefined);
      const takesType = (): boolean => (as === 'word' ? slot.takesNumbers : slot.takesStrings);
      // Another case or type would only disguise it.
      if (valid.length === 0 && earlier.has(texts[0]) && takesType()) return 'repeat';
      if (valid.length === 0) continue;
      if (isGuess) noteOverruled(decision, lead.place, reading.text);
      return choose(valid.map(plainly));
    }
  };
  if (quote) return first(quote.respellings(reading));
  const plain = first(respellings(reading));
  if (plain || !slot.isHeld) return plain;
  const alike = slot.wholes?.filter(({ text }) => folded(text) === folded(reading.text));
  if (alike) return alike.length > 0 ? choose(alike.map(({ cursor }) => cursor)) : undefined;
  // Closing up a string that is too long would change its words.
  return slot.fittingPart(reading.text) !== undefined ? undefined : first(separatorSpellings(reading.text));
}

/** Past `raw`, if that is one valid scalar as it stands. */
function ownSpelling(lead: Cursor, raw: string): Cursor | undefined {
  // A needless escape could rule out a branch of `anyOf`.
  if (/\\[u/]/.test(raw)) return undefined;
  const { notation, last, container } = lead.place;
  const written = lead.after(raw.trimEnd()) ?? notation.pastLead(lead)?.after(raw.trim());
  const cursor = written?.place.part === 'scalar' ? written.ended() : written;
  const value = cursor?.place.last;
  const isOne = value?.isScalar && value.previous?.to === last?.to && value.to === cursor?.text.length;
  return isOne && cursor?.place.container?.from === container?.from ? cursor : undefined;
}
