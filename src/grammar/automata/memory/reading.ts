import type { Notation } from '../../ir/expression.ts';
import { BACKSLASH, QUOTE, SHORT_ESCAPES } from '../terms/json-string.ts';
import { canonicalNumber, canonicalText, type Lexeme } from './lexemes.ts';
import { DIGITS_HASH, EMPTY_HASH, hashAfter, hashOf, hashOfWhole, SURE_DIGITS, Traces } from './traces.ts';

type Mode = 'between' | 'quoted' | 'marked' | 'bare';

const BARE_ENDS = { json: ' \t\n\r,:=[]{}', marked: ',:[]{}', yaml: '\n:', verbatim: '' };
const WORDS = new Map(
  Object.entries({ true: 'true', false: 'false', null: 'null', True: 'true', False: 'false', None: 'null' }),
);
const NUMBER_START = /^(?=[-\d])(-?[\d.]*)(?:[eE]([-+]?)(\d*))?$/;
const HIGH_SURROGATE = /^\\ud[89ab]..$/i;
const WHOLE_ESCAPE = /^(\\ud[89ab]..)?\\([^u]|u....)$/i;
/** Past these, more digits or a larger exponent no longer change how a number can go on. */
const TELLING = { digits: 30, zeros: 400, exponent: 1000 };

const encoder = new TextEncoder();

/**
 * The text of one value, as far as it has been read. The grammar has already allowed each byte, so nothing is checked.
 * A reading is not changed once `after` has returned it.
 */
export class Reading {
  /** In bytes. */
  length = 0;
  /** Whether the last byte was a blank that means nothing. */
  isAfterBlank = false;
  /** Whether the value is sure to differ from all the earlier ones, however it goes on. */
  isNew: boolean;
  readonly notation: Notation;
  readonly #earlier: Traces | undefined;
  #mode: Mode;
  #last: Lexeme | undefined = undefined;
  /** The lexeme under way: its text, the hash of that, and an unfinished escape or opening mark. */
  #text = '';
  #hash = EMPTY_HASH;
  #pending = '';
  #startColumn = 0;
  #column: number;
  #value: string | undefined = undefined;

  constructor(notation: Notation, earlier: Traces | undefined) {
    this.notation = notation;
    this.#earlier = earlier;
    this.isNew = !earlier;
    this.#mode = notation.kind === 'verbatim' ? 'bare' : 'between';
    this.#column = notation.kind === 'yaml' ? notation.column : 0;
  }

  /** If not, it can be finished as a new value in the cheapest way that the grammar has. */
  get mayRepeat(): boolean {
    return !this.isNew && !(this.#mode === 'bare' && this.#hasNewDigits());
  }

  /** Whether blanks mean nothing here. */
  get isBetweenLexemes(): boolean {
    return this.#mode === 'between' && this.notation.kind !== 'yaml';
  }

  /** The same for all spellings of the value, if the text ends here. */
  get value(): string {
    return (this.#value ??= canonicalText(this.#lexemes(), true));
  }

  /** The same for readings that can go on to the same values. */
  get outlook(): string {
    const number = this.#mode === 'bare' ? NUMBER_START.exec(this.#text) : null;
    const rest = number ? outlookOfNumber(number) : this.#text;
    const start = this.#last && (this.#last.outlook ??= canonicalText(this.#last, false));
    return `${start} ${this.#mode} ${this.#pending.toLowerCase()} ${rest}`;
  }

  /** Adds the whole value, as the `count`th, to the traces of those before it. */
  leaveTraces(count: number): Traces {
    const traces = this.#earlier ?? new Traces();
    traces.add(this.value, count, this.#lexemes(), this.notation.kind === 'marked' ? this.notation.mark : '');
    return traces;
  }

  /** A quick test: whether it is within a string, which `byte` would make new. */
  isNewAfter(byte: number): boolean {
    if (this.isNew) return true;
    if (this.#mode !== 'quoted') return false;
    const isPlain = this.#pending === '' && byte !== QUOTE && byte !== BACKSLASH;
    const char = isPlain ? byte : this.#pending === '\\' ? SHORT_ESCAPES.get(byte) : undefined;
    return char !== undefined && !this.#isTraced(hashAfter(this.#hash, char));
  }

  after(bytes: Uint8Array, from = 0, to = bytes.length): Reading {
    const next = new Reading(this.notation, this.#earlier);
    next.length = this.length + to - from;
    next.isNew = this.isNew;
    next.#mode = this.#mode;
    next.#last = this.#last;
    next.#text = this.#text;
    next.#hash = this.#hash;
    next.#pending = this.#pending;
    next.#startColumn = this.#startColumn;
    next.#column = this.#column;
    for (let i = from; i < to; i++) {
      next.isAfterBlank = next.isBetweenLexemes && bytes[i] <= 0x20;
      next.#read(String.fromCharCode(bytes[i]));
      next.#column = bytes[i] === 0x0a ? 0 : next.#column + 1;
    }
    return next;
  }

  #read(char: string): void {
    if (this.#mode === 'quoted') return this.#readQuoted(char);
    if (this.#mode === 'marked') return this.#readMarked(char);
    if (this.#mode === 'bare') {
      const isBullet = this.#text === '-' && char === ' ';
      if (!isBullet && !BARE_ENDS[this.notation.kind].includes(char)) return this.#append(char);
      this.#push(isBullet ? this.#lexeme('sign', '-') : this.#bareLexeme(char === ':' || char === '='));
    }
    this.#readBetween(char);
  }

  #readBetween(char: string): void {
    const { notation } = this;
    this.#startColumn = this.#column;
    if (char === ':' || char === '=') this.#last &&= { ...this.#last, kind: 'key', outlook: undefined };
    else if ('[]{}'.includes(char) || (char === '?' && notation.kind === 'yaml'))
      this.#push(this.#lexeme('sign', char));
    else if (notation.kind === 'marked' && char === notation.mark[0]) {
      this.#mode = 'marked';
      this.#pending = notation.mark.slice(1);
    } else if (notation.kind !== 'marked' && char === '"') this.#mode = 'quoted';
    else if (!' \t\n\r,'.includes(char)) {
      this.#mode = 'bare';
      this.#append(char);
    }
  }

  #readQuoted(char: string): void {
    if (this.#pending !== '' && char !== '\\' && HIGH_SURROGATE.test(this.#pending)) this.#unescape();
    if (this.#pending === '' && char === '"') return this.#push(this.#lexeme('string', this.#text));
    if (this.#pending === '' && char !== '\\') return this.#append(char);
    this.#pending += char;
    if (WHOLE_ESCAPE.test(this.#pending) && !HIGH_SURROGATE.test(this.#pending)) this.#unescape();
  }

  #unescape(): void {
    const bytes = encoder.encode(JSON.parse(`"${this.#pending}"`) as string);
    this.#pending = '';
    for (const byte of bytes) this.#append(String.fromCharCode(byte));
  }

  #readMarked(char: string): void {
    const { mark } = this.notation as { mark: string };
    if (this.#pending !== '') return void (this.#pending = this.#pending.slice(1));
    this.#append(char);
    if (char === mark.at(-1) && this.#text.endsWith(mark))
      this.#push(this.#lexeme('string', this.#text.slice(0, -mark.length)));
  }

  #append(char: string): void {
    this.#text += char;
    if (this.isNew) return;
    this.#hash = hashAfter(this.#hash, char.charCodeAt(0));
    // A number is judged by its value, once it is whole.
    this.isNew = !this.#isTraced(this.#hash) && !(this.#mode === 'bare' && NUMBER_START.test(this.#text));
  }

  #push(lexeme: Lexeme): void {
    this.isNew ||=
      lexeme.count > (this.#earlier as Traces).longest || !this.#isTraced(hashOfWhole(lexeme.text));
    this.#last = lexeme;
    this.#mode = 'between';
    this.#text = '';
    this.#hash = EMPTY_HASH;
  }

  #lexeme(kind: Lexeme['kind'], text: string): Lexeme {
    return {
      kind,
      text,
      column: this.#startColumn,
      previous: this.#last,
      count: 1 + (this.#last?.count ?? 0),
      outlook: undefined,
    };
  }

  #bareLexeme(isKey: boolean): Lexeme {
    const text = this.#text;
    if (isKey || this.notation.kind === 'verbatim') return this.#lexeme('string', text);
    if (NUMBER_START.test(text)) return this.#lexeme('number', canonicalNumber(text));
    const word = WORDS.get(text);
    const isWord = word === text || (word !== undefined && this.notation.kind === 'json');
    return isWord ? this.#lexeme('word', word) : this.#lexeme('string', text);
  }

  #lexemes(): Lexeme | undefined {
    return this.#mode === 'bare' ? this.#bareLexeme(false) : this.#last;
  }

  #isTraced(hash: number): boolean {
    return (this.#earlier as Traces).has(hash);
  }

  /** Whether the number under way starts as no earlier one does, wherever an exponent may move its point. */
  #hasNewDigits(): boolean {
    const digits =
      this.#text.length > SURE_DIGITS ? undefined : /^[-0.]*([1-9][\d.]*)$/.exec(this.#text)?.[1];
    if (!digits || this.#isTraced(this.#hash)) return false;
    return !this.#isTraced(hashOf(digits.replace('.', ''), DIGITS_HASH));
  }
}

function outlookOfNumber([, mantissa, sign, exponent]: string[]): string {
  const value = canonicalNumber(mantissa);
  const length = Math.min(mantissa.length, value === '0' ? TELLING.zeros : TELLING.digits);
  const start = `${value} ${length}${mantissa.includes('.') ? '.' : ''}`;
  return sign === undefined || value === '0'
    ? start
    : `${start}e${sign}${Math.min(Number(exponent), TELLING.exponent)}`;
}
