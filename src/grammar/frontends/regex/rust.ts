import { ANY_CHAR, charSet, intersect, invert, unite, type CharSet } from '../../ir/char-set.ts';
import { LIMITS } from '../../ir/limits.ts';
import { finding, Refusal } from './findings.ts';
import { DIGITS, WORD } from './symbol-sets.ts';
import { list, repeated, symbol, TEXT_END, TEXT_START, type Tree } from './tree.ts';
import { propertySet, withOtherCases } from './unicode.ts';

// The dialect of Rust's regex crate, as far as llguidance takes it: with no assertion but the ends of the text.

const CONTROLS: Record<string, number> = { a: 7, f: 12, n: 10, r: 13, t: 9, v: 11 };
const SHORTHANDS: Record<string, { unicode: string[]; ascii: CharSet }> = {
  d: { unicode: ['Nd'], ascii: DIGITS },
  s: { unicode: ['White_Space'], ascii: [9, 13, 32, 32] },
  w: { unicode: ['Alphabetic', 'M', 'Nd', 'Pc', 'Join_Control'], ascii: WORD },
};
/** The two ends of each range. */
const POSIX_CLASSES: Record<string, string> = {
  alnum: '09AZaz',
  alpha: 'AZaz',
  ascii: '\0\x7f',
  blank: '\t\t  ',
  cntrl: '\0\x1f\x7f\x7f',
  digit: '09',
  graph: '!~',
  lower: 'az',
  print: ' ~',
  punct: '!/:@[`{~',
  space: '\t\r  ',
  upper: 'AZ',
  word: '09AZ__az',
  xdigit: '09AFaf',
};
const SET_OPERATORS: Record<string, (left: CharSet, right: CharSet) => CharSet> = {
  '&&': intersect,
  '--': (left, right) => intersect(left, invert(right)),
  '~~': (left, right) => intersect(unite([left, right]), invert(intersect(left, right))),
};

/** `onWork` is told what large sets cost, so that many regexes can share a limit. @throws {Refusal} */
export function parseRust(source: string, flags: string, onWork: (steps: number) => void): Tree {
  return new RustReader(source, flags, onWork).pattern();
}

class RustReader {
  readonly #source: string;
  readonly #onWork: (steps: number) => void;
  /** The letters of those that are on. */
  #flags: string;
  #at = 0;

  constructor(source: string, flags: string, onWork: (steps: number) => void) {
    this.#onWork = onWork;
    this.#source = source;
    this.#flags = `u${flags}`;
  }

  pattern(): Tree {
    const tree = this.#alternatives(0);
    return this.#take(/\)/y) ? this.#refuse(this.#at - 1, 'No group is open') : tree;
  }

  #take(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.#at;
    const match = sticky.exec(this.#source);
    if (match) this.#at = sticky.lastIndex;
    return match;
  }

  /** The next character that counts, or '' at the end. */
  #peek(): string {
    if (this.#flags.includes('x')) this.#take(/(?:\s|#[^\n]*)*/y);
    return this.#source[this.#at] ?? '';
  }

  #refuse(from: number, reason: string): never {
    const span = { from, to: Math.max(this.#at, from + 1) };
    throw new Refusal(finding('regex_syntax', span, this.#source.slice(span.from, span.to), reason));
  }

  #limitDepth(depth: number): void {
    if (depth > LIMITS.nesting)
      throw new Refusal(finding('limit_nesting', { from: this.#at - 1, to: this.#at }));
  }

  #alternatives(depth: number): Tree {
    this.#limitDepth(depth);
    const options: Tree[] = [];
    do {
      const items: Tree[] = [];
      while (!'|)'.includes(this.#peek())) {
        const change = this.#take(/\(\?(?!\))([imsuxRU]*)(?:-([imsuxRU]+))?\)/y);
        if (change) this.#changeFlags(change);
        else items.push(this.#repetitions(this.#atom(depth)));
      }
      options.push(list('sequence', items));
    } while (this.#take(/\|/y));
    return list('choice', options);
  }

  #changeFlags([, on = '', off = '']: RegExpExecArray): void {
    this.#flags = [...new Set(this.#flags + on)].filter((flag) => !off.includes(flag)).join('');
  }

  #repetitions(atom: Tree): Tree {
    let tree = atom;
    while (/[*+?{]/.test(this.#peek())) {
      const from = this.#at;
      const [, sign, low, comma, high] =
        this.#take(/(?:([*+?])|\{\s*(\d+)\s*(?:(,)\s*(?:(\d+)\s*)?)?\})\??/y) ??
        this.#refuse(from, 'Write a count as {2}, {2,} or {0,5}, and a plain brace as \\{');
      const min = sign ? Number(sign === '+') : Number(low);
      const max = sign === '?' ? 1 : sign || (comma && !high) ? Infinity : Number(high ?? low);
      if (min > max) this.#refuse(from, 'The minimum is above the maximum');
      if (Number(high ?? low) > LIMITS.count)
        throw new Refusal(finding('limit_count', { from, to: this.#at }, this.#source.slice(from, this.#at)));
      tree = repeated(tree, min, max);
      this.#limitDepth(tree.depth);
    }
    return tree;
  }

  #atom(depth: number): Tree {
    const from = this.#at;
    if (this.#peek() === '(') return this.#group(depth);
    if (this.#take(/[*+?{]/y)) this.#refuse(from, 'Nothing comes before it to repeat');
    if (this.#take(this.#flags.includes('m') ? /\\[bB<>]|[$^]/y : /\\[bB<>]/y))
      this.#refuse(from, 'Lark has no word boundaries or line anchors');
    if (this.#take(/\^|\\A/y)) return TEXT_START;
    if (this.#take(/\$|\\z/y)) return TEXT_END;
    const lineBreaks = this.#flags.includes('s')
      ? []
      : this.#flags.includes('R')
        ? [10, 10, 13, 13]
        : [10, 10];
    const set = this.#take(/\./y)
      ? invert(lineBreaks)
      : (this.#class(depth) ?? this.#folded(this.#range(false)));
    if (!this.#flags.includes('u') && set.length > 0 && set[set.length - 1] > 0x7f)
      this.#refuse(from, 'Without the `u` flag, it can match bytes that are not text');
    return symbol(set);
  }

  #group(depth: number): Tree {
    const [from, outerFlags] = [this.#at, this.#flags];
    if (this.#take(/\(\?<?[=!]/y)) this.#refuse(from, 'Lark has no lookarounds');
    this.#changeFlags(
      this.#take(/\((?:\?P?<[\p{L}_][^>]*>|\?([imsuxRU]*)(?:-([imsuxRU]+))?:|(?!\?))/uy) ??
        (this.#take(/\(\?.?/uy), this.#refuse(from, "Rust's dialect has no such group")),
    );
    const tree = this.#alternatives(depth + 1);
    if (!this.#take(/\)/y)) this.#refuse(from, 'The group is not closed');
    this.#flags = outerFlags;
    return tree;
  }

  #class(depth: number): CharSet | undefined {
    const from = this.#at;
    const opening = this.#take(/\[(\^?)(-+|\])?/y);
    if (!opening) return undefined;
    this.#limitDepth(depth);
    const members = (first: CharSet[]): CharSet => {
      while (
        this.#peek() !== ']' &&
        !Object.hasOwn(SET_OPERATORS, this.#source.slice(this.#at, this.#at + 2))
      ) {
        if (this.#peek() === '') this.#refuse(from, 'The class is not closed');
        first.push(this.#posixClass() ?? this.#class(depth + 1) ?? this.#range(true));
      }
      return this.#folded(unite(first));
    };
    const leading = opening[2]?.charCodeAt(0);
    let set = members(leading ? [[leading, leading]] : []);
    for (let operator; (operator = this.#take(/&&|--|~~/y));)
      set = SET_OPERATORS[operator[0]](set, members([]));
    this.#at++;
    return opening[1] ? invert(set) : set;
  }

  #posixClass(): CharSet | undefined {
    const from = this.#at;
    const [, not, name = ''] = this.#take(/\[:(\^?)([a-z]+):\]/y) ?? [];
    if (!Object.hasOwn(POSIX_CLASSES, name)) return void (this.#at = from);
    const set = this.#folded(Array.from(POSIX_CLASSES[name], (end) => end.charCodeAt(0)));
    return not ? invert(set) : set;
  }

  /** A character, an escape for a set, or in a class a range too. */
  #range(isInClass: boolean): CharSet {
    const from = this.#at;
    const first = this.#namedSet() ?? this.#character();
    const isRange = isInClass && this.#peek() === '-' && this.#take(/-(?![\]-]|$)/y);
    if (!isRange) return typeof first === 'number' ? charSet([[first, first]]) : first;
    this.#peek();
    const last = this.#namedSet() ?? this.#character();
    if (typeof first !== 'number' || typeof last !== 'number')
      this.#refuse(from, 'A range lies between two characters. Write a plain hyphen as \\-');
    return first <= last ? charSet([[first, last]]) : this.#refuse(from, 'The range is reversed');
  }

  #namedSet(): CharSet | undefined {
    const from = this.#at;
    const [text, shorthand, letter, name = letter] =
      this.#take(/\\(?:([dsw])|p(?:(\w)|\{([^{}]*)\}))/iy) ?? [];
    if (!text) return undefined;
    const known = shorthand && SHORTHANDS[shorthand.toLowerCase()];
    const parts = !known
      ? [propertySet(name)]
      : this.#flags.includes('u')
        ? known.unicode.map(propertySet)
        : [known.ascii];
    if (parts.includes(undefined)) throw new Refusal(finding('regex_property', { from, to: this.#at }, text));
    const set = this.#folded(unite(parts as CharSet[]));
    return /[A-Z]/.test(text[1]) ? invert(set) : set;
  }

  #character(): number {
    const from = this.#at;
    const hex = this.#take(/\\(?:[xuU]\{(\p{AHex}+)\}|x(\p{AHex}{2})|u(\p{AHex}{4})|U(\p{AHex}{8}))/uy);
    if (hex) {
      const code = parseInt(hex.slice(1).join(''), 16);
      return intersect([code, code], ANY_CHAR).length > 0 ? code : this.#refuse(from, 'It is no character');
    }
    const [, backslash, char] =
      this.#take(/(\\?)(.)/suy) ?? this.#refuse(from - 1, 'The class is not closed');
    if (backslash && Object.hasOwn(CONTROLS, char)) return CONTROLS[char];
    if (backslash && /[\da-zA-Z<>\P{ASCII}]/u.test(char))
      this.#refuse(
        from,
        /\d/.test(char) ? 'Lark has no backreferences' : "Rust's dialect has no such escape",
      );
    return char.codePointAt(0) as number;
  }

  #folded(set: CharSet): CharSet {
    const isCaseless = this.#flags.includes('i');
    // Folding case beyond ASCII runs a RegExp.
    this.#onWork(set.length + (isCaseless && set[set.length - 1] > 0x7f ? 200 + 10 * set.length : 0));
    return isCaseless ? withOtherCases(set, this.#flags.includes('u')) : set;
  }
}
