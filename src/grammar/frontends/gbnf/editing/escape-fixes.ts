import { CLASS_SHORTHANDS } from '../findings.ts';
import type { Lexeme } from '../lexer.ts';
import { replace, type Fault, type Fix, type Fixer } from './fixer.ts';
import type { SourceIndex } from './source-index.ts';

const CONTROLS: Record<string, string> = {
  '\\0': '\\x00',
  '\\a': '\\x07',
  '\\b': '\\x08',
  '\\v': '\\x0B',
  '\\f': '\\x0C',
  '\\e': '\\x1B',
};
const LONGEST_SPLIT = 1000;
/** A regex's shorthand with its count, or any other character. */
const PIECES = /(\\[dswDSW])([*+?]|\{\d+(?:,\d*)?\})?|\\?./gsu;

function classFor(shorthand: string): string {
  const members = CLASS_SHORTHANDS[shorthand.toLowerCase()];
  return shorthand in CLASS_SHORTHANDS ? members : `[^${members.slice(1)}`;
}

/** `"v\d+"` is `"v" [0-9]+`. If the rest could be a regex too, there is no telling what was meant. */
function splitLiteral(sourceIndex: SourceIndex, literal: Lexeme): Fix | undefined {
  if (literal.text.length > LONGEST_SPLIT) return undefined;
  const items: string[] = [];
  for (const [piece, shorthand, count = ''] of literal.text.slice(1, -1).matchAll(PIECES)) {
    if (/^[[\]()|*+?{}^$]/.test(piece)) return undefined;
    const char = piece.replace(/^\\(?=[^\w"\\])/, '');
    if (shorthand) items.push(classFor(shorthand) + count);
    else if (items.at(-1)?.[0] === '"') items.push(`${items.pop()?.slice(0, -1)}${char}"`);
    else items.push(`"${char}"`);
  }
  const isRepeated = sourceIndex.lexemes[sourceIndex.lexemes.indexOf(literal) + 1]?.kind === 'repeat';
  const joined = items.join(' ');
  return replace(
    literal.span,
    isRepeated && (items.length > 1 || !joined.endsWith(']')) ? `(${joined})` : joined,
  );
}

function expandInClass({ sourceIndex: { source }, span, text }: Fault, item: Lexeme): Fix | undefined {
  if (item.text === `[${text}]`) return replace(item.span, classFor(text));
  if (/^\[(\\s\\S|\\d\\D|\\w\\W)\]$/i.test(item.text) && /[a-z]/.test(item.text) && /[A-Z]/.test(item.text))
    return replace(item.span, '.');
  if (!(text in CLASS_SHORTHANDS)) return undefined;
  // A hyphen beside a shorthand is itself, but beside its members it would make a range.
  const before = /^\[\^?(?!\^)(?:\\.|[^\\])+-$/s.test(source.slice(item.span.from, span.from));
  const after = source[span.to] === '-' && span.to + 2 < item.span.to;
  const members = `${before ? '\\-' : ''}${classFor(text).slice(1, -1)}${after ? '\\-' : ''}`;
  return replace({ from: span.from - Number(before), to: span.to + Number(after) }, members);
}

export const translateEscape: Fixer = (fault) => {
  const { sourceIndex, span, text } = fault;
  const item = sourceIndex.at(span.from);
  if (!item) return [];
  const backslash = replace(span, `\\${text}`, 'Match the backslash itself');
  const after = sourceIndex.source.slice(span.to, span.to + 2);
  // As in the path `C:\docs`.
  if (item.kind === 'literal' && /^[a-z]{2}/i.test(after)) return [backslash];
  if (text in CONTROLS) return /^\\0\d/.test(text + after) ? [] : [replace(span, CONTROLS[text]), backslash];
  if (/^\\p\{/i.test(text + after)) return [];
  if (!(text.toLowerCase() in CLASS_SHORTHANDS)) return [backslash];
  const translation = item.kind === 'class' ? expandInClass(fault, item) : splitLiteral(sourceIndex, item);
  return translation ? [translation, backslash] : [];
};
