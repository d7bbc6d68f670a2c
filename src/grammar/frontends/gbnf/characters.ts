import { charSet, invert, LAST_CODE_POINT, type CharRange } from '../../ir/char-set.ts';
import type { Expression, Span } from '../../ir/expression.ts';
import type { Findings } from './findings.ts';

interface Character extends Span {
  codePoint: number;
  escaped: boolean;
}

const HEX_DIGITS: Record<string, number> = { x: 2, u: 4, U: 8 };
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
const CHARACTER = /\\(?:x[\da-fA-F]{0,2}|u[\da-fA-F]{0,4}|U[\da-fA-F]{0,8}|.)|./gsu;
const HYPHEN = 0x2d;

function unescape(text: string, span: Span, findings: Findings): number {
  const letter = text.slice(1, 2);
  if (letter in HEX_DIGITS) {
    if (text.length === 2 + HEX_DIGITS[letter]) return parseInt(text.slice(2), 16);
    findings.add('escape_digits', span, text, HEX_DIGITS[letter]);
  } else if (!/[nrt\\"[\]-]/.test(letter)) {
    findings.add(/[!-/:-@^-`{-~]/.test(letter) ? 'llama_escape' : 'escape_unknown', span, text);
  }
  return (CONTROLS[letter] ?? text.slice(1)).codePointAt(0) as number;
}

function* readCharacters(body: string, offset: number, findings: Findings): Generator<Character> {
  for (const { 0: text, index } of body.matchAll(CHARACTER)) {
    const [from, to] = [offset + index, offset + index + text.length];
    const escaped = text.length > 1 && text[0] === '\\';
    if (body.startsWith('\r\n', index)) findings.add('literal_crlf', { from, to: to + 1 });
    const codePoint = escaped ? unescape(text, { from, to }, findings) : (text.codePointAt(0) as number);
    yield { from, to, codePoint, escaped };
  }
}

/** Reads a whole `"…"`. */
export function readLiteral(text: string, span: Span, findings: Findings): Expression {
  const body = text.slice(1, -1);
  if (!/[\\\r]/.test(body) && body.isWellFormed()) return { kind: 'literal', text: body, span };
  const chars: string[] = [];
  for (const { codePoint } of readCharacters(body, span.from + 1, findings)) {
    if (codePoint > LAST_CODE_POINT || (codePoint >= 0xd800 && codePoint <= 0xdfff)) {
      findings.add('literal_not_unicode', span, text);
      return { kind: 'chars', set: [], span };
    }
    chars.push(String.fromCodePoint(codePoint));
  }
  return { kind: 'literal', text: chars.join(''), span };
}

/** Reads a whole `[…]`. */
export function readClass(text: string, span: Span, findings: Findings): Expression {
  const start = text[1] === '^' ? 2 : 1;
  const characters = [...readCharacters(text.slice(start, -1), span.from + start, findings)];
  if (characters.length === 0) {
    findings.add('class_empty', span, text);
    return { kind: 'literal', text: '', span };
  }
  const ranges: CharRange[] = [];
  for (let i = 0; i < characters.length; i++) {
    const first = characters[i];
    const isRange =
      i + 2 < characters.length && characters[i + 1].codePoint === HYPHEN && !characters[i + 1].escaped;
    if (isRange) i += 2;
    const last = characters[i];
    if (first.codePoint > last.codePoint) {
      const written = text.slice(first.from - span.from, last.to - span.from);
      findings.add('range_reversed', { from: first.from, to: last.to }, written);
    }
    ranges.push([first.codePoint, last.codePoint]);
  }
  const set = charSet(ranges);
  return { kind: 'chars', set: start === 2 ? invert(set) : set, span };
}

/** Where a second class seems to open within a whole `[…]`, as in `[a-z [0-9]`, or else -1. */
export function swallowedClassIn(text: string): number {
  const at = text.lastIndexOf('[');
  const [before, after] = [text.slice(1, at), text.slice(at + 1, -1)];
  if (at < 2 || after === '' || before.endsWith('\\') || after.includes('\\]')) return -1;
  const areRanges = /\w-\w/.test(before) && /^\^?\w-\w/.test(after);
  return areRanges || /.\s\(*$/s.test(before.slice(-20)) ? at : -1;
}
