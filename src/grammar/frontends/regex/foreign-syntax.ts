import { RegExpSyntaxError, RegExpValidator } from '@eslint-community/regexpp';
import { finding, Refusal, type Construct } from './findings.ts';

// What JavaScript's `u` mode refuses, and Python's `re` or Rust's `regex` may take. Where the two read it
// differently, or neither reads it, it is refused.

const ANYWHERE: [RegExp, Construct][] = [
  [/\\N\{[^{}]*\}/y, 'characterName'],
  [/\\(?:[ceghijlmoqyCE-OQRTVXYpPxuU](?<!\\c(?=[A-Za-z])))/y, 'escape'],
];
const OUTSIDE_CLASSES: [RegExp, Construct][] = [
  [/\\[<>]|\\b\{[a-z-]+\}/y, 'wordEdge'],
  [/\{(?=[\d, ]{0,40} )[ ]*\d+[ ]*(?:,[ ]*(?:\d+[ ]*)?)?\}/y, 'spacedCount'],
  [/(?:[*+?]|\{(?:\d+|\d*,\d*)\})\+/y, 'possessive'],
  [/\(\?>/y, 'atomic'],
  [/\(\?\(/y, 'condition'],
  [/\(\?(?:[R&]|[+-]?\d|P>)/y, 'recursion'],
];
const INSIDE_CLASSES: [RegExp, Construct][] = [[/\\[ABZzk89]/y, 'escape']];

/** Far enough for any class that a person wrote. */
const LONGEST_CLASS = 1000;

export function matchAt(sticky: RegExp, source: string, offset: number): string {
  sticky.lastIndex = offset;
  return sticky.exec(source)?.[0] ?? '';
}

export function refusalOf(construct: Construct, text: string, from: number): Refusal {
  return new Refusal(finding('regex_dialect', { from, to: from + text.length }, text, construct));
}

/** For a token that has no stand-in. @throws {Refusal} */
export function refuseForeign(source: string, from: number, isInClass: boolean): void {
  for (const [sign, construct] of [...ANYWHERE, ...(isInClass ? INSIDE_CLASSES : OUTSIDE_CLASSES)]) {
    const text = matchAt(sign, source, from);
    if (text) throw refusalOf(construct, text, from);
  }
}

export function isJavaScript(source: string): boolean {
  try {
    // Names do not decide it, and repeated ones take quadratic time.
    new RegExpValidator().validatePattern(source.replace(/\(\?<\w+>/g, '('), 0, undefined, { unicode: true });
    return true;
  } catch (error) {
    if (error instanceof RegExpSyntaxError) return false;
    throw error;
  }
}

function bracketsFrom(source: string, from: number): RegExpExecArray[] {
  return [...source.slice(from, from + LONGEST_CLASS).matchAll(/\\.|[[\]]/gs)].filter(
    ([text]) => text[0] !== '\\',
  );
}

/** The next bracket that is not escaped. */
export function nextBracket(source: string, from: number): string | undefined {
  return bracketsFrom(source, from)[0]?.[0];
}

/** The class within a class that Rust would read at `from`, if the outer one closes after it. */
export function innerClass(source: string, from: number): string | undefined {
  let [depth, inner] = [1, ''];
  for (const { 0: bracket, index } of bracketsFrom(source, from)) {
    depth += bracket === '[' ? 1 : -1;
    if (depth === 1) inner ||= source.slice(from, from + index + 1);
    if (depth === 0) return inner;
  }
  return undefined;
}
