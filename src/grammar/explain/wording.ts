import { ANY_CHAR, charCount, intersect, invert, rangesOf, type CharSet } from '../ir/char-set.ts';

export const END_OF_TEXT = 'end of text';

const MOST_LISTED = 6;
const MOST_RANGES = 8;
const MOST_SINGLES = 4;

/** Larger kinds first, since each takes its members away from the later ones. */
const KINDS: [name: string, set: CharSet][] = [
  ['a letter', [0x41, 0x5a, 0x61, 0x7a]],
  ['a lowercase letter', [0x61, 0x7a]],
  ['a capital letter', [0x41, 0x5a]],
  ['a digit', [0x30, 0x39]],
  ['whitespace', [0x09, 0x0a, 0x0d, 0x0d, 0x20, 0x20]],
];
const PUNCTUATION: CharSet = [0x20, 0x2f, 0x3a, 0x40, 0x5b, 0x60, 0x7b, 0x7e];
const CONTROLS: CharSet = [0, 0x1f];
const NAMES = new Map([
  [' ', 'a space'],
  ['\n', 'a line break'],
  ['\t', 'a tab'],
]);
const ESCAPES = new Map([
  ['\n', '\\n'],
  ['\r', '\\r'],
  ['\t', '\\t'],
]);

/** Spells out whatever would not show, or would turn the text around it. */
export function visible(text: string): string {
  return text.replace(
    /(?! )[\p{C}\p{Z}]/gu,
    (char) => ESCAPES.get(char) ?? `\\u{${char.codePointAt(0)?.toString(16).toUpperCase()}}`,
  );
}

/** A fixed text, in backticks as diagnostics have it. */
export function showText(text: string): string {
  return NAMES.get(text) ?? (text === '`' ? 'a backtick' : `\`${visible(text)}\``);
}

export function describeSet(set: CharSet): string[] {
  if (charCount(set) > charCount(ANY_CHAR) / 2) return [describeExceptions(invert(set))];
  const names: string[] = [];
  let rest = set;
  for (const [name, kind] of KINDS) {
    if (!includes(rest, kind)) continue;
    names.push(name);
    rest = intersect(rest, invert(kind));
  }
  return [...names, ...describeMembers(rest)];
}

function includes(set: CharSet, part: CharSet): boolean {
  return charCount(intersect(set, part)) === charCount(part);
}

function describeExceptions(missing: CharSet): string {
  if (missing.length === 0) return 'any character';
  const [noun, rest] = includes(missing, CONTROLS)
    ? ['any printable character', intersect(missing, invert(CONTROLS))]
    : ['any character', missing];
  return rest.length === 0 ? noun : `${noun} but ${listOf(describeSet(rest))}`;
}

function describeMembers(set: CharSet): string[] {
  const ranges = rangesOf(set);
  if (charCount(set) <= MOST_SINGLES) {
    return ranges.flatMap(([from, to]) =>
      Array.from({ length: to - from + 1 }, (_, index) => showText(String.fromCodePoint(from + index))),
    );
  }
  // Few people know which marks lie between two others, so those are listed one by one.
  const marks = rangesOf(intersect(set, PUNCTUATION)).flatMap(([from, to]) =>
    Array.from({ length: to - from + 1 }, (_, index) => String.fromCodePoint(from + index)),
  );
  const others = rangesOf(intersect(set, invert(PUNCTUATION)));
  const show = (char: number): string => visible(String.fromCodePoint(char));
  const shown = others
    .slice(0, MOST_RANGES)
    .map(([from, to]) => (from === to ? show(from) : `${show(from)}-${show(to)}`));
  const listed = marks
    .join('')
    .replace(/[\\\]^-]/g, '\\$&')
    .replaceAll('`', '\\x60');
  return [`one of [${shown.join('')}${others.length > MOST_RANGES ? '…' : ''}${listed}]`];
}

/** The options as a sentence has them, with a count in place of a long tail. */
export function listParts(options: readonly string[]): string[] {
  if (options.length === 0) return ['nothing'];
  // The last option stays, since it may be the end of the text.
  const shown =
    options.length > MOST_LISTED + 2
      ? [...options.slice(0, MOST_LISTED), `${options.length - MOST_LISTED - 1} others`, ...options.slice(-1)]
      : options;
  return shown.flatMap((option, index) =>
    index === 0 ? [option] : [index === shown.length - 1 ? ' or ' : ', ', option],
  );
}

export function listOf(options: readonly string[]): string {
  return listParts(options).join('');
}
