import { swallowedClassIn } from '../characters.ts';
import type { Lexeme } from '../lexer.ts';
import type { Survey } from './survey.ts';

// How unlike a hand-written grammar each part of a reading is. bench/editor/omissions.ts measures these weights.

/** Of each quote, bracket or parenthesis that a reading takes to be missing. */
export const OMISSION = 4;
const UNDEFINED_NAME = 2;
const UNREADABLE = 3;

/** How the author spaces a line. */
export interface Spacing {
  betweenItems: number;
  inParentheses: number;
}

export function spacingOf(line: string): Spacing {
  const gaps = Array.from(line.matchAll(/(?<=\S) +(?=\S)/g), ([gap]) => gap.length).sort((a, b) => a - b);
  const isPadded = /(^|\s)\( /.test(line) && /\s\)([\s*+?]|$)/.test(line);
  return { betweenItems: gaps[(gaps.length - 1) >> 1] ?? 1, inParentheses: Number(isPadded) };
}

const ITEMS = new Set<Lexeme['kind']>(['name', 'literal', 'class', 'dot', 'token', 'unknown']);

function endsItem({ kind }: Lexeme): boolean {
  return ITEMS.has(kind) || kind === 'close' || kind === 'repeat';
}

/** Kept apart from `oddnessOf`, since alone it is no sign of a missing quote. */
export function oddnessOfName(
  { kind, text, span }: Lexeme,
  previous: Lexeme | undefined,
  survey: Survey,
): number {
  if (kind !== 'name' || survey.definitions.has(text)) return 0;
  const seemsQuoted = previous?.span.to === span.from && /\s"$/.test(previous.text.slice(-2));
  return UNDEFINED_NAME + (seemsQuoted ? UNREADABLE : 0);
}

export function oddnessOfComment(comment: string): number {
  const hasLoneQuote = comment.split('"').length % 2 === 0;
  const start = /^#["\]]/.test(comment) ? 2 : Number(/^#[^\s#]/.test(comment));
  return start + 2 * Number(hasLoneQuote || /^[^[]*\]/.test(comment));
}

/** How much of a text reads as items of a grammar and not as words. */
function codeIn(text: string, { definitions }: Survey): number {
  let oddness = 0;
  for (const [piece] of text.matchAll(/(?<![^\s(])[\w-]+(?![^\s)*+?])|\s[|#]\s|\[\^?\w-\w/g))
    oddness += !/^[\w-]/.test(piece) ? 1.5 : definitions.has(piece) ? 0.8 : 0;
  return oddness;
}

function oddnessOfLines(text: string, { definitions, used }: Survey): number {
  let oddness = 1;
  for (const [, name] of text.matchAll(/[\r\n][ \t]*([\w-]+)[ \t]*::=/g))
    oddness += used.has(name) && definitions.get(name) === 1 ? 2 * OMISSION : 2;
  return oddness;
}

function oddnessOfQuoted({ kind, text, omission }: Lexeme, survey: Survey): number {
  const body = text.slice(1, -1);
  let oddness = kind === 'class' && swallowedClassIn(text) > 0 ? 2 : 0;
  const spansLines = /[\r\n]/.test(body);
  if (spansLines) oddness += oddnessOfLines(text, survey);
  // The quote that closes it stands where one would open.
  if (/(::=|\S\s+[|(])\s*"$/.test(body.slice(-40) + text.slice(-1))) oddness += 2;
  // However much a text that spans lines looks like code, it may be meant.
  if (/\s/.test(body)) oddness += Math.min(codeIn(body, survey), omission ? Infinity : spansLines ? 2 : 3);
  if (!omission) return oddness;
  oddness += OMISSION + 0.01 * body.length + (survey.spellings.has(text) ? 0 : 0.25);
  // A quote that has just been typed is an opener.
  if (text === '""') oddness += omission.side === 'closer' ? 0.5 : 1.5;
  else if (/^\[\^?\]$/.test(text)) oddness += 1.5;
  // In `[^"*`, the quote is what the class leaves out.
  if (kind === 'literal' && /^\[(\^|\w-\w)[^\]]*$/.test(body)) oddness += 1.5;
  if (body.includes('::=')) oddness += OMISSION;
  return kind === 'class' ? oddness + 0.3 + 0.5 * (body.slice(1).split(/[ "]/).length - 1) : oddness;
}

function oddnessAfter(previous: Lexeme, lexeme: Lexeme): number {
  const touches = previous.span.to === lexeme.span.from;
  if (lexeme.kind === 'repeat') {
    if (!endsItem(previous)) return UNREADABLE;
    // The `?` of a question is no operator.
    const endsSentence = previous.omission?.side === 'closer' && / \w+"$/.test(previous.text);
    return Number(!touches) + Number(previous.kind === 'repeat') + 0.5 * Number(endsSentence);
  }
  if (lexeme.kind === 'bar' || lexeme.kind === 'close') {
    if (previous.kind === 'open' || previous.kind === 'bar') return 1.5;
    return 0.5 * Number(touches && lexeme.kind === 'bar');
  }
  if (!touches) return 0;
  if (previous.kind === 'bar' || previous.kind === 'define') return 0.5 * Number(lexeme.kind !== 'newline');
  if (!endsItem(previous) || !(ITEMS.has(lexeme.kind) || lexeme.kind === 'open')) return 0;
  return [previous, lexeme].some(({ kind }) => kind === 'name' || kind === 'dot' || kind === 'unknown')
    ? 1.5
    : 1;
}

export function oddnessOf(lexeme: Lexeme, previous: Lexeme | undefined, survey: Survey): number {
  const { kind, text } = lexeme;
  const oddness = previous ? oddnessAfter(previous, lexeme) : 0;
  switch (kind) {
    case 'literal':
    case 'class':
      return oddness + oddnessOfQuoted(lexeme, survey);
    case 'token':
      return oddness + (/^!?<[^\s"]+>$/.test(text) ? 0.5 : UNREADABLE + text.split('"').length - 1);
    case 'repeat':
      return oddness + (/^([*+?]|\{[^]+\})$/.test(text) ? 0 : UNREADABLE);
    case 'dot':
      return oddness + 0.5;
    case 'unclosed':
      return oddness + OMISSION;
    case 'unknown':
      // Text in other quotes has an error and a fix of its own.
      if (/^('.*'|“.*”)$/.test(text) && !/"\s|\s"/.test(text)) return oddness;
      return oddness + UNREADABLE + text.split(/["\]]/).length - 1;
    default:
      return oddness;
  }
}

/** Whether a space belongs inside or outside a supplied quote shows in how the rest of the line is spaced. */
export function oddnessOfGap(previous: Lexeme, lexeme: Lexeme, spacing: Spacing): number {
  if (previous.kind === 'newline' || lexeme.kind === 'repeat') return 0;
  const endsLine = lexeme.kind === 'newline' || lexeme.kind === 'end';
  const isInside = previous.kind === 'open' || lexeme.kind === 'close';
  const usual = endsLine ? 0 : isInside ? spacing.inParentheses : spacing.betweenItems;
  const gap = lexeme.span.from - previous.span.to;
  return gap === usual ? 0 : gap < usual ? 0.4 : 0.2;
}
