import type { Cursor } from './cursor.ts';
import { pointerAt, type Place } from './place.ts';

/** The scalars that earlier items of an array have in the place of the one at `cursor`, without quotes or escapes. */
export function counterpartsOf({ place, text }: Cursor): string[] {
  const pattern = patternOf(place);
  const texts: string[] = [];
  for (let value = pattern === pointerAt(place) ? undefined : place.last; value; value = value.previous) {
    if (!value.isScalar || patternOf(value.place) !== pattern) continue;
    const reading = place.notation.readValue(text.slice(value.from, value.to), 'ended', value.place);
    if (reading?.kind === 'scalar') texts.push(reading.text);
  }
  return texts;
}

function patternOf(place: Place): string {
  return pointerAt(place).replace(/\/\d+(?=\/|$)/g, '/*');
}
