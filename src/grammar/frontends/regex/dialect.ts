import { LAST_CODE_POINT } from '../../ir/char-set.ts';
import type { Finding } from '../../ir/diagnostic.ts';
import type { Span } from '../../ir/expression.ts';
import { LIMITS } from '../../ir/limits.ts';
import { finding, Refusal, type Construct } from './findings.ts';
import {
  innerClass,
  isJavaScript,
  matchAt,
  nextBracket,
  refusalOf,
  refuseForeign,
} from './foreign-syntax.ts';

/**
 * A regex respelled in ECMAScript's lenient syntax, the one without the `u` flag. What only the `u` flag, Python or
 * Rust can spell is replaced by a stand-in of the same grammatical kind, so one parse reads every mixture of them,
 * and `\p{L}` keeps its meaning next to `\_`.
 */
export interface Respelling {
  text: string;
  /** Those of a leading `(?i)`. */
  inlineFlags: string;
  /** By offset in `text`: the code points that stand-ins are there for. */
  codePoints: Map<number, number>;
  /** Where valid JavaScript means something else in the other dialects. */
  warnings: Finding[];
  spanOf(start: number, end: number): Span;
}

const INLINE_FLAGS = /^(?:\(\?[a-zA-Z]+\))+/;
const TOKENS =
  /\\[xuU]\{\p{AHex}+\}|\\u[dD][89abAB]\p{AHex}{2}\\u[dD][c-fC-F]\p{AHex}{2}|\\(?:x\p{AHex}{2}|u\p{AHex}{4}|U\p{AHex}{8})|\\[pP](?:\{[^{}\\]*\}|[A-Za-z])|\\.|&&|--|~~|[()[\]{|*+?#\t-\r \u{10000}-\u{10ffff}]/gsu;
const GROUP_NAME = /\(\?P?<[^=!>()[\]][^>()[\]]*>/y;
const PYTHON_BACKREFERENCE = /\(\?P=\w*\)?/y;
/** Lenient syntax would read these as characters where no such group exists. Three octal digits are one in Python too. */
const BACKREFERENCE = /\\(?:k(?:<\w*>)?|(?![0-3][0-7]{2})[1-9]\d*)/y;
const ANCHORS = new Map([
  ['\\A', '^'],
  ['\\Z', '$'],
  ['\\z', '$'],
]);
/** Each is written again after every `|`. */
const MOST_FLAG_CHANGES = 8;

/** @throws {Refusal} */
export function respell(source: string, unicode: boolean): Respelling {
  return new Respeller(source, unicode).respell();
}

class Respeller {
  readonly #source: string;
  readonly #unicode: boolean;
  readonly #inlineFlags: string;
  readonly #codePoints = new Map<number, number>();
  readonly #warnings: Finding[] = [];
  /** From `at` in the text on, the source is `lead` units ahead. A cut has no stand-in. */
  readonly #shifts: { at: number; lead: number; isCut?: boolean }[];
  readonly #namedOpenings = new Set<string>();
  /** For the pattern and each open group: the `(?i:` that stand in for Rust's `(?i)`, and last to its end. */
  readonly #flagChanges: string[][] = [[]];
  #text = '';
  #copied: number;
  /** Tokens before this have been dealt with. */
  #resume: number;
  #isInClass = false;
  #isJavaScript: boolean | undefined;

  constructor(source: string, unicode: boolean) {
    const prefix = INLINE_FLAGS.exec(source)?.[0] ?? '';
    this.#source = source;
    this.#unicode = unicode;
    this.#inlineFlags = prefix.replace(/[(?)]/g, '');
    this.#shifts = [{ at: 0, lead: prefix.length }];
    this.#copied = this.#resume = prefix.length;
  }

  respell(): Respelling {
    const { length } = this.#source;
    for (const { 0: token, index } of this.#source.matchAll(TOKENS)) {
      if (index < this.#resume) continue;
      if (this.#unicode && this.#translateCharacter(token, index)) continue;
      if (this.#isInClass) this.#readInClass(token, index);
      else this.#readOutside(token, index);
    }
    this.#replace(length, '', ')'.repeat(this.#flagChanges[0].length));
    return {
      text: this.#text,
      inlineFlags: this.#inlineFlags,
      codePoints: this.#codePoints,
      warnings: this.#warnings,
      spanOf: (start, end) => ({ from: this.#origin(start, false), to: this.#origin(end, end > start) }),
    };
  }

  #replace(from: number, written: string, standIn: string, codePoint?: number): void {
    this.#text += this.#source.slice(this.#copied, from);
    if (codePoint !== undefined) this.#codePoints.set(this.#text.length, codePoint);
    this.#text += standIn;
    this.#copied = this.#resume = from + written.length;
    this.#shifts.push({ at: this.#text.length, lead: this.#copied - this.#text.length, isCut: !standIn });
  }

  /** An end comes before whatever was cut out there. */
  #origin(offset: number, isEnd: boolean): number {
    const shifts = this.#shifts;
    let [low, high] = [0, shifts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      const { at, isCut } = shifts[middle];
      if (at < offset || (at === offset && !(isEnd && isCut))) low = middle;
      else high = middle - 1;
    }
    return Math.min(offset + shifts[low].lead, this.#source.length);
  }

  /** Says whether the token is a character or a property, which reads alike in a class and outside. */
  #translateCharacter(token: string, from: number): boolean {
    const codePoint = codePointOf(token);
    if (/^\\[pP]./s.test(token)) this.#replace(from, token, '\\d');
    else if (codePoint === undefined) return /^\\[xu]./.test(token);
    else if (codePoint <= LAST_CODE_POINT)
      this.#replace(from, token, unitEscape(Math.min(codePoint, 0xffff)), codePoint);
    else
      throw new Refusal(
        finding('regex_syntax', { from, to: from + token.length }, token, 'Unicode ends at U+10FFFF'),
      );
    return true;
  }

  /** JavaScript's reading stands where the whole pattern is valid JavaScript. Says whether it does. */
  #warnIfJavaScript(construct: Construct, text: string, from: number): boolean {
    this.#isJavaScript ??= isJavaScript(this.#source);
    if (this.#isJavaScript)
      this.#warnings.push(finding('regex_two_readings', { from, to: from + text.length }, text, construct));
    return this.#isJavaScript;
  }

  #readInClass(token: string, from: number): void {
    this.#isInClass = token !== ']';
    if (!this.#unicode) return;
    refuseForeign(this.#source, from, true);
    if (this.#isSpacing(token)) throw refusalOf('verboseClass', token, from);
    const inner = token === '[' && innerClass(this.#source, from);
    // Nobody puts a quantifier in a class, so this one ends there, and its bracket is a stray.
    if (inner && !inner.startsWith('[:') && matchAt(/[*+?]/y, this.#source, from + inner.length))
      return void this.#warnings.push(
        finding('regex_two_readings', { from, to: from + inner.length }, inner, 'innerClass'),
      );
    const construct = inner
      ? inner.startsWith('[:')
        ? 'posixClass'
        : 'innerClass'
      : /^[&~-]/.test(token) && 'setOperator';
    if (construct && !this.#warnIfJavaScript(construct, inner || token, from))
      throw refusalOf(construct, inner || token, from);
  }

  #isSpacing(token: string): boolean {
    return this.#inlineFlags.includes('x') && /^[\s#]/.test(token);
  }

  #readOutside(token: string, from: number): void {
    const source = this.#source;
    const changes = this.#flagChanges[this.#flagChanges.length - 1];
    if (this.#unicode) refuseForeign(source, from, false);
    if (token === '(') this.#openGroup(from, changes);
    else if (token === '[') this.#openClass(from);
    else if (token === ')' || token === '|') {
      const reopened = token === '|' ? changes.join('') : '';
      if (changes.length > 0) this.#replace(from, token, ')'.repeat(changes.length) + token + reopened);
      if (token === ')' && this.#flagChanges.length > 1) this.#flagChanges.pop();
    } else if (this.#isSpacing(token)) this.#replace(from, matchAt(/#.*|\s/y, source, from), '');
    else if (this.#unicode) {
      const [anchor, reference] = [ANCHORS.get(token), matchAt(BACKREFERENCE, source, from)];
      if (reference) throw backreference(reference, from);
      if (anchor) this.#replace(from, token, anchor);
      else if (matchAt(/\{,\d*\}/y, source, from)) this.#replace(from, '{', '{0');
    }
  }

  #openClass(from: number): void {
    this.#isInClass = true;
    const opening = this.#unicode ? matchAt(/\[\^?\]/y, this.#source, from) : '';
    const next = opening && nextBracket(this.#source, from + opening.length);
    // With no later bracket only JavaScript can read it, and `[^]` is its usual way to write any character.
    if (!next) return;
    const isUsual =
      opening === '[^]' && next === '[' && !this.#source.startsWith('[]', from + opening.length);
    if (
      isUsual
        ? (this.#isJavaScript ??= isJavaScript(this.#source))
        : this.#warnIfJavaScript('leadingBracket', opening, from)
    )
      return;
    if (next === '[') throw refusalOf('leadingBracket', opening, from);
    const bracket = from + opening.length - 1;
    // Python reads a range from the bracket, and Rust a hyphen.
    if (matchAt(/\]-[^\]]/y, this.#source, bracket)) throw refusalOf('leadingBracket', opening, from);
    this.#replace(bracket, ']', '\\]');
  }

  #openGroup(from: number, changes: string[]): void {
    const source = this.#source;
    const span = { from, to: from + 1 };
    const comment = this.#unicode && matchAt(/\(\?#[^)]*\)/y, source, from);
    if (comment) return this.#replace(from, comment, '');
    const flags = matchAt(/\(\?(?!-?\))[a-zA-Z]*(?:-[a-zA-Z]+)?[:)](?<!\?:)/y, source, from);
    const unknown = /[^(?ims:)-]/.exec(flags);
    if (unknown) throw new Refusal(finding('regex_flag', { from, to: from + flags.length }, unknown[0]));
    if (flags.endsWith(')')) {
      if (changes.push(flags.replace(')', ':')) > MOST_FLAG_CHANGES)
        throw new Refusal(finding('limit_nesting', span));
      return this.#replace(from, flags, changes[changes.length - 1]);
    }

    // Checked here because the parser recurses.
    if (this.#flagChanges.push([]) > LIMITS.nesting + 1) throw new Refusal(finding('limit_nesting', span));
    const reference = matchAt(PYTHON_BACKREFERENCE, source, from);
    if (reference) throw backreference(reference, from);
    const opening = matchAt(GROUP_NAME, source, from);
    // Names do not affect what matches, and the parser takes quadratic time over repeated ones.
    if (opening && this.#namedOpenings.has(opening)) this.#replace(from, opening, '(');
    else if (opening[2] === 'P') this.#replace(from, '(?P', '(?');
    this.#namedOpenings.add(opening);
    this.#resume = from + opening.length;
  }
}

function backreference(text: string, from: number): Refusal {
  return new Refusal(finding('regex_backreference', { from, to: from + text.length }, text));
}

export function unitEscape(unit: number): string {
  return `\\u${unit.toString(16).padStart(4, '0')}`;
}

/** The character of a token that lenient syntax would not read as one. */
function codePointOf(token: string): number | undefined {
  if (token === '\\a') return 7;
  if (/^\\(?:[xu]\{|U.)/.test(token)) return parseInt(token.slice(2).replace('{', ''), 16);
  const text = /^\\u./.test(token) ? (JSON.parse(`"${token}"`) as string) : token.replace('\\', '');
  return /^[\u{10000}-\u{10ffff}]$/u.test(text) ? text.codePointAt(0) : undefined;
}
