import { quote } from '../../../ir/diagnostic.ts';
import { swallowedClassIn } from '../characters.ts';
import type { Lexeme, Omission } from '../lexer.ts';
import { supplyQuotes } from '../recovery/quotes.ts';
import { Survey } from '../recovery/survey.ts';
import { insertion } from './edit.ts';
import { replace, type Fault, type Fix, type Fixer } from './fixer.ts';
import type { SourceIndex } from './source-index.ts';

// Where a character belongs is a guess, so each title shows what would come of it.

const LONGEST_SHOWN = 30;
const ITEMS_SHOWN = 5;
const MOST_WORDS = 100;
const LONGEST_LINE_REREAD = 2000;

function closeAt(source: string, from: number, to: number, closer: string): Fix {
  const text = source.slice(from, to);
  const shown = text.length > LONGEST_SHOWN ? `…${text.slice(-LONGEST_SHOWN)}` : text;
  return { title: `Change to ${quote(shown + closer)}`, edits: [insertion(to, closer)] };
}

function supplyParenthesis({ source, lexemes }: SourceIndex, { char, places }: Omission): Fix[] {
  const fixes = places.map((at): Fix => {
    const index = lexemes.findLastIndex(({ span }) => span.from < at) + 1;
    const start = char === '(' ? index : Math.max(0, index - ITEMS_SHOWN);
    const near = lexemes.slice(start, char === '(' ? index + ITEMS_SHOWN : index);
    const text = source.slice(near[0].span.from, near[near.length - 1].span.to).replace(/\s+/g, ' ');
    const shown = char === '(' ? `(${text.slice(0, LONGEST_SHOWN)}…` : `…${text.slice(-LONGEST_SHOWN)})`;
    return { title: `Change to ${quote(shown)}`, edits: [insertion(at, char)] };
  });
  // Before or after another of its kind, it comes to the same.
  return fixes.filter(
    (_, index) => !places.slice(0, index).some((at) => isRunOf(char, source, at, places[index])),
  );
}

function isRunOf(char: string, source: string, a: number, b: number): boolean {
  return Math.abs(a - b) === 1 && source[Math.min(a, b)] === char;
}

/** Nothing is missing if a quote was typed twice, or if one of another kind stands in its place. */
function mistyped({ sourceIndex: { source }, span, text }: Fault, { char, side }: Omission): Fix | undefined {
  if (text === '"' && source[span.from - 1] === '"') return replace(span, '', 'Remove it');
  if (side === 'closer' && char === '"' && source.startsWith('""', span.to))
    return replace({ from: span.to, to: span.to + 1 }, '', 'Remove the second quote');
  if (side === 'opener' && /^\s?""$/.test(source.slice(span.from - 3, span.from)))
    return replace({ from: span.from - 1, to: span.from }, '', 'Remove the second quote');
  const [other, body] = side === 'opener' ? [text[0], text.slice(1)] : [text.slice(-1), text.slice(0, -1)];
  const others = char === '"' ? /['`‘’“”]/ : /[(){}]/;
  if (!others.test(other) || others.test(body) || body.length < 2) return undefined;
  return replace(span, side === 'opener' ? char + body : body + char);
}

/** Words that are also rules, or a final `?`, may yet be part of the text. */
function endOfWords({ source, lexemes }: SourceIndex, literal: Lexeme): number {
  let end = literal.span.to;
  const index = lexemes.indexOf(literal) + 1;
  for (const next of lexemes.slice(index, index + MOST_WORDS)) {
    if (!['name', 'repeat', 'dot'].includes(next.kind) || /[\r\n]/.test(source.slice(end, next.span.from)))
      break;
    end = next.span.to;
  }
  return end;
}

/** A token's spelling ends at the first space. */
function closeToken({ sourceIndex, span, text }: Fault): Fix[] {
  const length = /^!?<(\[\d+\]|[^\s"()*+?]*)/.exec(text)?.[0].length;
  return length ? [closeAt(sourceIndex.source, span.from, span.from + length, '>')] : [];
}

export const supplyOmission: Fixer = (fault) => {
  const { sourceIndex, span, text } = fault;
  const omission = sourceIndex.omissions.find(
    (found) => found.span.from === span.from && found.span.to === span.to,
  );
  if (!omission) return closeToken(fault);
  const { char, side } = omission;
  if (char === '(' || char === ')')
    return [...supplyParenthesis(sourceIndex, omission), text !== '' && replace(span, '', 'Remove it')];
  const slip = mistyped(fault, omission);
  if (side === 'opener')
    return [slip, { title: `Change to ${quote(char + text)}`, edits: [insertion(span.from, char)] }];
  // A final backslash would escape the closer.
  if (/(?<!\\)(\\\\)*\\$/.test(text)) return [replace(span, `${text}\\${char}`)];
  const wordsEnd = char === '"' ? endOfWords(sourceIndex, sourceIndex.at(span.from) as Lexeme) : span.to;
  return [
    slip,
    closeAt(sourceIndex.source, span.from, span.to, char),
    text.endsWith(`\\${char}`) && replace(span, `${text.slice(0, -1)}\\${char}`),
    wordsEnd > span.to && closeAt(sourceIndex.source, span.from, wordsEnd, char),
  ];
};

/** For a literal or class that is legal, but seems to run on: reads its line without the part that it swallows. */
export const closeEarlier: Fixer = ({ sourceIndex, span, text }) => {
  const { source } = sourceIndex;
  const lineStart = source.lastIndexOf('\n', span.from) + 1;
  const lineBreak = text.search(/[\r\n]/);
  const line = source.slice(lineStart, span.from + (lineBreak < 0 ? swallowedClassIn(text) : lineBreak));
  if (line.length > LONGEST_LINE_REREAD) return [];
  const found = supplyQuotes(line, new Survey(line, 'root'), sourceIndex.survey)?.find(
    (lexeme) => lexeme.omission?.side === 'closer' && lineStart + lexeme.span.from === span.from,
  );
  return [found && closeAt(source, span.from, lineStart + found.span.to, text.slice(-1))];
};
