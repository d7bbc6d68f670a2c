import type { FieldReport } from '../../request/overruled.ts';
import type { Weighing } from '../sampling/weigh.ts';
import { TERMINATORS, type Cursor } from './cursor.ts';
import type { Entry } from './ledger.ts';
import { closed, pastScalar, pointerAt, type Finished, type Place } from './place.ts';
import type { Quotes } from './quotes/quotes.ts';
import { spanFinder } from './quotes/span-finder.ts';

/** The probability of a token, with that of the others that end the same value and differ only in what follows. */
export function shareOf(token: number, { shares }: Weighing, before: Cursor, after: Cursor): number {
  const { table } = before.lookahead;
  const textOf = (id: number): string =>
    table.ends.includes(id) ? '\n' : String.fromCharCode(...table.bytesOf(id));
  const own = textOf(token);
  const { part, closer } = before.place;
  const endings = closer ? closer[0] : TERMINATORS;
  const at = [...own].findIndex((char) => endings.includes(char));
  const isEnding =
    part === 'scalar' && at >= 0 && (after.place.last !== before.place.last || after === before);
  if (!isEnding) return shares.get(token) ?? 0;
  const endsAlike = (text: string): boolean =>
    text.length > at && text.startsWith(own.slice(0, at)) && endings.includes(text[at]);
  return Math.min(
    1,
    [...shares].reduce((sum, [id, share]) => sum + (endsAlike(textOf(id)) ? share : 0), 0),
  );
}

/** Gives the value whose lead is at `offset` a confidence of its own, in place of that of its tokens. */
export function setConfidence(entries: readonly Entry[], offset: number, confidence: number): void {
  const own = entries.slice(firstPast(entries, offset));
  for (const entry of own) entry.share = 1;
  const first = own.find(({ cursor }) => cursor.text.slice(offset).trim() !== '');
  if (first) first.share = confidence;
}

/** A report on each finished value of the answer. `isWhole` says that the text ends where the answer does. */
export function fieldsOf(
  entries: readonly Entry[],
  end: Place,
  isWhole: boolean,
  quotes: Quotes | undefined,
): Record<string, FieldReport> {
  let place = isWhole && end.part === 'scalar' ? pastScalar(end) : end;
  while (isWhole && place.container) place = closed(place, place.offset);
  const values: Finished[] = [];
  for (let value = place.last; value; value = value.previous)
    if (value.isScalar || value.place.container) values.push(value);

  const spanOf = quotes && spanFinder(quotes, entries.at(-1)?.cursor.text ?? '');
  const reports = values
    .sort((a, b) => a.from - b.from)
    .map((value): [string, FieldReport] => {
      const { place, from, to, isScalar } = value;
      // A bare scalar is ended by the token after it.
      const last = isScalar && !place.closer ? to : to - 1;
      let confidence = 1;
      for (let index = firstPast(entries, from); index < entries.length; index++) {
        confidence *= entries[index].share;
        if (entries[index].cursor.text.length > last) break;
      }
      const span = spanOf?.(value);
      return [pointerAt(place), { confidence, ...(span && { span }) }];
    });
  return Object.fromEntries(reports);
}

/** The index of the first entry whose text reaches past `offset`. */
export function firstPast(entries: readonly Entry[], offset: number): number {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (entries[middle].cursor.text.length > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}
