import { LAST_CODE_POINT } from '../../ir/char-set.ts';
import type { Span } from '../../ir/expression.ts';
import { LIMITS } from '../../ir/limits.ts';
import { finding, Refusal } from './findings.ts';

/**
 * A regex respelled in ECMAScript's lenient syntax, the one without the `u` flag. What only the `u`
 * flag or Python can spell is replaced by a stand-in of the same grammatical kind, so one parse reads
 * every mixture of the three, and `\p{L}` keeps its meaning next to `\_`.
 */
export interface Respelling {
  text: string;
  /** Those of a leading `(?i)`. */
  inlineFlags: string;
  /** By offset in `text`: the code points that stand-ins are there for. */
  codePoints: Map<number, number>;
  spanOf(start: number, end: number): Span;
}

const INLINE_FLAGS = /^(?:\(\?[a-zA-Z]+\))+/;
const TOKENS =
  /\\u\{\p{AHex}+\}|\\u[dD][89abAB]\p{AHex}{2}\\u[dD][c-fC-F]\p{AHex}{2}|\\[pP]\{[^{}\\]*\}|\\.|[()[\]\u{10000}-\u{10ffff}]/gsu;
const GROUP_NAME = /\(\?P?<[^=!>()[\]][^>()[\]]*>/y;
const PYTHON_BACKREFERENCE = /\(\?P=\w*\)?/y;
const PYTHON_ANCHORS = new Map([
  ['\\A', '^'],
  ['\\Z', '$'],
  ['\\z', '$'],
]);

/** @throws {Refusal} */
export function respell(source: string, unicode: boolean): Respelling {
  const prefix = INLINE_FLAGS.exec(source)?.[0] ?? '';
  const codePoints = new Map<number, number>();
  /** From `at` in the text on, the source is `lead` units ahead. */
  const shifts = [{ at: 0, lead: prefix.length }];
  let [text, copied] = ['', prefix.length];
  const replace = (from: number, to: number, standIn: string, codePoint?: number): void => {
    text += source.slice(copied, from);
    if (codePoint !== undefined) codePoints.set(text.length, codePoint);
    text += standIn;
    copied = to;
    shifts.push({ at: text.length, lead: to - text.length });
  };

  const namedOpenings = new Set<string>();
  let [depth, inClass, resume] = [0, false, prefix.length];
  for (const { 0: token, index: from } of source.matchAll(TOKENS)) {
    if (from < resume) continue;
    const span = { from, to: from + token.length };
    if (token === '[' || token === ']') inClass = token === '[';
    else if (token === ')') depth -= Number(!inClass);
    else if (token === '(') {
      if (inClass) continue;
      // Checked here because the parser recurses.
      if (++depth > LIMITS.nesting) throw new Refusal(finding('limit_nesting', span));
      const reference = matchAt(PYTHON_BACKREFERENCE, source, from);
      if (reference)
        throw new Refusal(finding('regex_backreference', { from, to: from + reference.length }, reference));
      const opening = matchAt(GROUP_NAME, source, from);
      resume = from + opening.length;
      // Names do not affect what matches, and the parser takes quadratic time over repeated ones.
      if (opening && namedOpenings.has(opening)) replace(from, resume, '(');
      else if (opening[2] === 'P') replace(from, from + 3, '(?');
      namedOpenings.add(opening);
    } else if (unicode) {
      const [anchor, codePoint] = [PYTHON_ANCHORS.get(token), wideCodePoint(token)];
      if (anchor && !inClass) replace(from, span.to, anchor);
      else if (/^\\[pP]\{/.test(token)) replace(from, span.to, '\\d');
      else if (codePoint !== undefined) {
        if (codePoint > LAST_CODE_POINT)
          throw new Refusal(finding('regex_syntax', span, token, 'Unicode ends at U+10FFFF'));
        replace(from, span.to, unitEscape(Math.min(codePoint, 0xffff)), codePoint);
      }
    }
  }

  text += source.slice(copied);
  const origin = (offset: number): number => {
    let [low, high] = [0, shifts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (shifts[middle].at <= offset) low = middle;
      else high = middle - 1;
    }
    return Math.min(offset + shifts[low].lead, source.length);
  };
  const inlineFlags = prefix.replace(/[(?)]/g, '');
  return {
    text,
    inlineFlags,
    codePoints,
    spanOf: (start, end) => ({ from: origin(start), to: origin(end) }),
  };
}

export function unitEscape(unit: number): string {
  return `\\u${unit.toString(16).padStart(4, '0')}`;
}

function matchAt(sticky: RegExp, source: string, offset: number): string {
  sticky.lastIndex = offset;
  return sticky.exec(source)?.[0] ?? '';
}

/** The character of a token that only the `u` flag reads as one. */
function wideCodePoint(token: string): number | undefined {
  if (token.startsWith('\\u{')) return parseInt(token.slice(3), 16);
  const text = /^\\u./.test(token) ? (JSON.parse(`"${token}"`) as string) : token.replace('\\', '');
  return text.length === 2 ? text.codePointAt(0) : undefined;
}
