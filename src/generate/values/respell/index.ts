import { foldLetters } from '../folding.ts';
import type { ScalarReading } from '../notations/notation.ts';
import { readMoment } from './dates.ts';
import { isoDuration } from './durations.ts';
import { numberSpellings, numeralSpellings, withoutUnit } from './numbers.ts';

/** Another way to write what the model meant. It has several texts if the model has to say which it meant. */
export interface Respelling {
  as: 'string' | 'word';
  texts: string[];
  /** It says more than the model did, as with a time zone, or less, as without a unit. */
  isGuess?: boolean;
}

const WORDS: Record<string, string> = {
  true: 'true',
  yes: 'true',
  false: 'false',
  no: 'false',
  1: 'true',
  0: 'false',
};
const STRING_OR_SEPARATOR = /("(?:[^"\\]|\\.)*")|\s*([,:])\s*|\s+/g;
/** Those between the words of a name. A minus that ends `A-` or starts `-5` is none. */
const SEPARATORS = /(?<=\p{L})(?:[\s_-]+(?=\p{L})|(?:-|[\s_]+)(?=[^\s_-]))|[\s_]+(?=\p{L})/gu;

const word = (text: string): Respelling => ({ as: 'word', texts: [text] });
const string = (...texts: string[]): Respelling => ({ as: 'string', texts });

/** Whether the model says that there is no value. */
export function isAbsent({ text }: ScalarReading): boolean {
  return /^(?:|~|null|none|nil|undefined|n\/a|unknown|not (?:specified|provided|given|mentioned))$/i.test(
    text.trim(),
  );
}

/** The spellings of a scalar, the nearest to the model's own first. */
export function* respellings({ text, isQuoted }: ScalarReading): Generator<Respelling, void> {
  const trimmed = text.trim();
  const lower = trimmed.toLowerCase();
  const isNull = !isQuoted && /^(?:|~|null|none|nil|undefined)$/.test(lower);
  if (isNull) return yield word('null');
  if (isQuoted) yield string(text);
  if (/^-?\d[\d.eE+-]*$/.test(trimmed)) yield word(trimmed);
  // Leading zeros, as in a postcode, are lost in a number.
  if (/^0\d/.test(trimmed)) yield string(trimmed);
  yield* numberSpellings(trimmed).map(word);
  if (lower === 'true' || lower === 'false') yield word(lower);
  yield string(trimmed);
  if (Object.hasOwn(WORDS, lower)) yield word(WORDS[lower]);
  if (/^[{[]/.test(trimmed))
    yield word(trimmed.replace(STRING_OR_SEPARATOR, (_, kept = '', mark) => (mark ? `${mark} ` : kept)));
  yield* momentSpellings(trimmed);
  const duration = isoDuration(trimmed);
  if (duration) yield string(duration);
  yield* numeralSpellings(trimmed).map((spelling) => string(spelling));
  yield* casesOf(trimmed).map((spelling) => string(spelling));
  yield* numberSpellings(withoutUnit(trimmed) ?? '').map((spelling) => ({
    ...word(spelling),
    isGuess: true,
  }));
}

/** With other separators, for a pattern that wants a slug, an identifier or a telephone number's digits alone. */
export function separatorSpellings(text: string): Respelling[] {
  const digits = /^\+?(?:[ ().-]*\d){7,}$/.test(text) && !/^[^.]+\.\d+$/.test(text) && !readMoment(text);
  const pieces = text
    .trim()
    .split(digits ? /[ ().-]+/ : SEPARATORS)
    .filter(Boolean);
  if (pieces.length < 2) return [];
  return ['-', '_', ' ', ''].flatMap((separator) => {
    const joined = pieces.join(separator);
    return [joined, ...casesOf(joined)].map((spelling) => string(spelling));
  });
}

/** Equal for names that differ only in case, accents, and the separators between their words. */
export function folded(text: string): string {
  return foldLetters(text.trim()).replace(SEPARATORS, '').replace(/\.$/, '');
}

function casesOf(text: string): string[] {
  const lower = text.toLowerCase();
  const capitalised = (starts: RegExp, of: string): string =>
    of.replace(starts, (letter) => letter.toUpperCase());
  return [capitalised(/^\p{L}/u, text), lower, text.toUpperCase(), capitalised(/(?<!\p{L})\p{L}/gu, lower)];
}

function momentSpellings(text: string): Respelling[] {
  const moment = readMoment(text);
  if (!moment) return [];
  const { dates, time, zone } = moment;
  const onEach = (rest: string): Respelling => string(...dates.map((date) => date + rest));
  const guess = (respelling: Respelling): Respelling => ({ ...respelling, isGuess: true });
  if (!time) return [onEach(''), guess(onEach('T00:00:00Z'))];
  const withTime = (clock: string): Respelling => (dates.length > 0 ? onEach(`T${clock}`) : string(clock));
  const exact = [
    withTime(time + (zone ?? '')),
    ...(zone || !time.endsWith(':00') ? [] : [withTime(time.slice(0, -3))]),
  ];
  // A date that is all that the schema asks for is no other date for having had a time.
  return [...exact, ...(zone ? [] : [guess(withTime(`${time}Z`))]), onEach('')];
}
