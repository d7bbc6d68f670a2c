import type { Span } from '../../ir/expression.ts';
import { LIMITS } from '../../ir/limits.ts';

export interface Lexeme {
  kind: Exclude<keyof typeof PATTERNS, 'blank'> | 'literal' | 'class' | 'unclosed' | 'end';
  text: string;
  span: Span;
  /** Recovery has supplied a character, which `text` holds and the source lacks. */
  omission?: Omission;
}

/** A quote, bracket or parenthesis that was left out. */
export interface Omission {
  char: string;
  side: 'opener' | 'closer';
  /** The offsets where it may belong, the likeliest first. */
  places: number[];
  /** What the error marks. */
  span: Span;
}

const PATTERNS = {
  blank: /[ \t]+|#[^\r\n]*|^\ufeff/y,
  newline: /[\r\n]+/y,
  name: /(?!\d+(?:,\d*)?\})[\w-]+/y,
  define: /::=/y,
  bar: /\|/y,
  open: /\(/y,
  close: /\)/y,
  dot: /\./y,
  repeat: /[*+?]|\{(?:[\d,\s]|#[^\r\n]*[\r\n]){0,1000}\}|\{[\w, .-]*\}|\{[\d,]*|\d+(?:,\d*)?\}/y,
  token: /!?<[^>\r\n]*>?/y,
  // Whole foreign constructs, so that each is reported once.
  unknown:
    /'[^'\r\n]*'|\/\/.*|\/\*[^]{0,2000}?\*\/|\/[^/\r\n]+\/|\\"[^"\r\n]*\\"|\\[dsw](?![\w-])|“[^“”\r\n]*”|`+\w*|:?=|([^])\1*/uy,
};
const KINDS = Object.entries(PATTERNS) as [keyof typeof PATTERNS, RegExp][];

/** Where a literal or class that opens at `from` stops: at its closer, or else where `source` or the line ends. */
export function findCloser(source: string, from: number, closer: string, oneLine: boolean): number {
  let escaped = false;
  for (let at = from + 1; at < source.length; at++) {
    const char = source[at];
    if ((char === closer && !escaped) || (oneLine && (char === '\n' || char === '\r'))) return at;
    escaped = !escaped && char === '\\';
  }
  return source.length;
}

/** What starts at `from`, and where it ends. */
export function scan(source: string, from: number, oneLine: boolean): [Lexeme['kind'] | 'blank', to: number] {
  if (source[from] === '"' || source[from] === '[') {
    const [kind, closer] = source[from] === '"' ? (['literal', '"'] as const) : (['class', ']'] as const);
    const at = findCloser(source, from, closer, oneLine);
    return source[at] === closer ? [kind, at + 1] : ['unclosed', at];
  }
  for (const [kind, pattern] of KINDS) {
    pattern.lastIndex = from;
    if (pattern.test(source)) return [kind, pattern.lastIndex];
  }
  return ['end', from];
}

/**
 * With `oneLine`, literals and classes may not hold line breaks. The last lexeme is always `end`, which past the
 * limit on items comes before the source's.
 */
export function lex(source: string, oneLine = false): Lexeme[] {
  const lexemes: Lexeme[] = [];
  for (let from = 0; lexemes.at(-1)?.kind !== 'end';) {
    const [kind, to] = lexemes.length < LIMITS.items ? scan(source, from, oneLine) : (['end', from] as const);
    const repeatsNewline = kind === 'newline' && lexemes.at(-1)?.kind === 'newline';
    if (kind !== 'blank' && !repeatsNewline) {
      lexemes.push({ kind, text: source.slice(from, to), span: { from, to } });
    }
    from = to;
  }
  return lexemes;
}
