import type { Span } from '../../ir/expression.ts';

// The words of a Lark source. "Lexer" is kept for what reads a model's output.

export interface Word extends Span {
  kind: Exclude<keyof typeof PATTERNS, 'blank'> | 'json' | 'end';
  text: string;
}

const PATTERNS = {
  blank: /[ \t]+|(?:#|\/\/)[^\r\n]*|^\ufeff/y,
  newline: /[\r\n]+/y,
  name: /!?\??[A-Za-z_](?:\w|-(?!>))*/y,
  number: /\d+/y,
  string: /"(?:[^"\\\r\n]|\\.)*(?:"i?)?|'[^'\r\n]*'/y,
  regex: /\/(?:[^/\\]|\\.)+\/[imslux]*/y,
  token: /<[^<>\s]+>/y,
  sign: /->|\.\.|::|[%@][\w-]+|\\.|[^]/uy,
};
const KINDS = Object.entries(PATTERNS) as [keyof typeof PATTERNS, RegExp][];
const JSON_PIECE = /"(?:[^"\\\r\n]|\\.)*"?|[{}]/g;

/** The object or boolean that starts after `at`. One that is not closed takes the rest of the source. */
function jsonAfter(source: string, at: number): Word | undefined {
  const opening = /\s*(\{|true|false)/y;
  opening.lastIndex = at;
  const [, start] = opening.exec(source) ?? [];
  if (!start) return undefined;
  let to = (JSON_PIECE.lastIndex = opening.lastIndex);
  const from = to - start.length;
  for (let depth = Number(start === '{'); depth > 0;) {
    const [piece] = JSON_PIECE.exec(source) ?? [];
    depth = piece ? depth + Number(piece === '{') - Number(piece === '}') : 0;
    to = piece ? JSON_PIECE.lastIndex : source.length;
  }
  return { kind: 'json', text: source.slice(from, to), from, to };
}

/** The last word is always `end`. */
export function scan(source: string): Word[] {
  const words: Word[] = [];
  for (let from = 0; from < source.length;) {
    const [kind, pattern] = KINDS.find(
      ([, sticky]) => ((sticky.lastIndex = from), sticky.test(source)),
    ) as (typeof KINDS)[0];
    const [text, to] = [source.slice(from, pattern.lastIndex), pattern.lastIndex];
    // In `a?b`, the mark belongs to what comes before it.
    const isSplit = kind === 'name' && text[0] === '?' && (words.at(-1)?.kind ?? 'newline') !== 'newline';
    if (isSplit) words.push({ kind: 'sign', text: '?', from, to: from + 1 });
    else if (kind !== 'blank') words.push({ kind, text, from, to });
    const json = /^%(json|llguidance|regex)$/.test(text) && jsonAfter(source, to);
    if (json) words.push(json);
    from = isSplit ? from + 1 : json ? json.to : to;
  }
  return [...words, { kind: 'end', text: '', from: source.length, to: source.length }];
}
