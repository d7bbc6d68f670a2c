import { ANY_TEXT, choice, complement, intersection, sequence } from '../../../ir/build.ts';
import { quote } from '../../../ir/diagnostic.ts';
import { NOTHING, type Expression } from '../../../ir/expression.ts';

/**
 * Spells strings that have no escapes and end at `marker`, which is included.
 * A string in which the marker would come too early cannot be written.
 */
export function rawText(
  marker: string,
  refuse: (cause: string) => void,
): (value: string | Expression) => Expression {
  const endsEarly = (text: string): boolean => (text + marker).indexOf(marker) < text.length;
  const overlaps = Array.from(marker, (_, length) => marker.slice(0, length)).filter(endsEarly);
  const safe = complement(sequence([ANY_TEXT, choice([sequence([marker, ANY_TEXT]), ...overlaps])]));
  return (value) => {
    if (typeof value !== 'string') return sequence([intersection([value, safe]), marker]);
    if (value.isWellFormed() && !endsEarly(value)) return sequence([value, marker]);
    refuse(`this format has no escapes, so it cannot write ${quote(JSON.stringify(value))}.`);
    return NOTHING;
  };
}

/** A character as it stands in a JSON string. */
export function escaped(char: string): string {
  return JSON.stringify(char).slice(1, -1);
}
