import { quote } from '../../../ir/diagnostic.ts';
import type { Span } from '../../../ir/expression.ts';
import type { Lexeme } from '../lexer.ts';
import type { SourceIndex } from './source-index.ts';

export interface Description {
  span: Span;
  text: string;
  /** The source of the rule that a name refers to. */
  definition?: string;
}

const LONGEST_DEFINITION = 600;
const GROUP = 'Parentheses make one item of several. A rule may go on over lines inside them.';
const SYMBOLS: Record<string, string> = {
  '::=': 'Defines the rule named before it.',
  '|': 'Either what is before it or what is after it. Their order does not matter.',
  '(': GROUP,
  ')': GROUP,
  '.': 'Any one character, a line break too.',
  '*': 'The item before, any number of times or not at all.',
  '+': 'The item before, once or more.',
  '?': 'The item before, once or not at all.',
};
const CONTROLS: Record<string, string> = { n: 'A line break.', r: 'A carriage return.', t: 'A tab.' };
const ESCAPES = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)/gsu;

/** What the character at `offset` is part of, in words. */
export function describeAt(sourceIndex: SourceIndex, offset: number): Description | undefined {
  const lexeme = sourceIndex.at(offset);
  if (!lexeme) return undefined;
  const { kind, span } = lexeme;
  if (kind === 'name') return describeName(sourceIndex, lexeme);
  const escape = kind === 'literal' || kind === 'class' ? escapeAt(lexeme, offset) : undefined;
  const text = escape ? describeEscape(sourceIndex.textOf(escape)) : describeItem(lexeme);
  return text === undefined ? undefined : { span: escape ?? span, text };
}

function describeName(sourceIndex: SourceIndex, name: Lexeme): Description | undefined {
  const rule = sourceIndex.definitions.get(name.text);
  if (!rule) return undefined;
  const definitions = sourceIndex.rules.filter((other) => other.name.text === name.text).length;
  const uses = sourceIndex.mentionsOf(name.text).length - definitions;
  const text = name.text === 'root' ? 'The whole output matches this rule.' : `Used ${times(uses)}.`;
  if (rule.name === name) return { span: name.span, text };
  const source = sourceIndex.textOf(rule.span);
  const shown = source.slice(0, LONGEST_DEFINITION).toWellFormed();
  return { span: name.span, text, definition: shown.length < source.length ? `${shown}…` : source };
}

function times(count: number): string {
  return ['nowhere', 'once', 'twice'][count] ?? `${count} times`;
}

function describeItem({ kind, text }: Lexeme): string | undefined {
  if (kind === 'literal') return text === '""' ? 'The empty text.' : undefined;
  if (kind === 'class' && /^\[\^?\]$/.test(text)) return 'The empty text, since it lists no character.';
  if (kind === 'class') return `One character that is ${text[1] === '^' ? 'not ' : ''}among those listed.`;
  if (kind === 'token') {
    const id = /<\[(\d+)\]>/.exec(text)?.[1];
    const token = id ? `the token with the id ${id}` : `the token spelt ${quote(text.replace(/^!/, ''))}`;
    return text[0] === '!' ? `Any one text token but ${token}.` : `Exactly ${token}.`;
  }
  const count = kind === 'repeat' && /^\{(\d+)(,(\d*))?\}$/.exec(text.replace(/\s/g, ''));
  if (!count) return SYMBOLS[text];
  const [, min, range, max] = count;
  return `The item before, ${!range ? `exactly ${min}` : max ? `${min} to ${max}` : `${min} or more`} times.`;
}

function escapeAt({ text, span }: Lexeme, offset: number): Span | undefined {
  return Array.from(text.matchAll(ESCAPES), ({ 0: escape, index }) => {
    return { from: span.from + index, to: span.from + index + escape.length };
  }).find(({ from, to }) => from <= offset && offset < to);
}

function describeEscape(escape: string): string | undefined {
  if (/^\\[!-/:-@[-`{-~]$/.test(escape)) return `The character ${escape[1]} itself.`;
  if (escape.length < 4) return CONTROLS[escape[1]];
  const code = parseInt(escape.slice(2), 16);
  if (code > 0x10ffff) return undefined;
  const char = String.fromCodePoint(code);
  const name = `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
  return /[\p{C}\p{Z}]/u.test(char) ? `The character ${name}.` : `The character ${char} (${name}).`;
}
