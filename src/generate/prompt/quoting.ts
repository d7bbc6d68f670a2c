import { escapeRegex } from '../../grammar/frontends/regex/escape.ts';
import { parseExactJson, writeExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import type { Tool } from '../../grammar/frontends/tools/index.ts';
import { JSON_STRING } from './long-numbers.ts';

// A quoted UTF-16 unit is four hex digits, written with sixteen Unicode noncharacters. No template or
// tokenizer gives those a meaning, so quoted text passes through both until it is unquoted.
const ZERO = 0xfde0;
const DIGIT = '[\\uFDE0-\\uFDEF]';
const QUOTED_UNIT = new RegExp(`${DIGIT}{4}`, 'g');
const SHIFTS = [12, 8, 4, 0];

/** Returns a function that hides each of `spellings` in a text, in a way that `unquote` undoes exactly. */
export function quoterOf(spellings: readonly string[]): (text: string) => string {
  const literals = spellings.filter(Boolean).map(escapeRegex);
  const pattern = new RegExp([...literals, DIGIT].join('|'), 'g');
  return (text) => text.replace(pattern, (match) => match.split('').map(quoteUnit).join(''));
}

/** A copy of JSON data in which every string and every key is quoted. */
export function quoteAll<T>(data: T, quote: (text: string) => string): T {
  if (typeof data === 'string') return quote(data) as T;
  if (Array.isArray(data)) return data.map((item) => quoteAll(item, quote)) as T;
  if (typeof data !== 'object' || data === null) return data;
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [quote(key), quoteAll(value, quote)]),
  ) as T;
}

/** The same for a tool. Parameters that were JSON text become an object that remembers its digits and its order. */
export function quoteTool(tool: Tool, quote: (text: string) => string): Tool {
  const quoted = quoteAll(tool, quote);
  const given = tool.function.parameters;
  if (!given) return quoted;
  const text = typeof given === 'string' ? given.trim() : writeExactJson(given);
  const parameters = parseExactJson(
    text.replace(JSON_STRING, (string) => JSON.stringify(quote(JSON.parse(string)))),
  );
  return { ...quoted, function: { ...quoted.function, parameters: parameters as object } };
}

export function unquote(text: string): string {
  return text.replace(QUOTED_UNIT, (digits) =>
    String.fromCharCode(
      SHIFTS.reduce((unit, shift, at) => unit | ((digits.charCodeAt(at) - ZERO) << shift), 0),
    ),
  );
}

function quoteUnit(unit: string): string {
  return String.fromCharCode(...SHIFTS.map((shift) => ZERO + ((unit.charCodeAt(0) >> shift) & 15)));
}
