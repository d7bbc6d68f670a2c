import { writeExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import { field, invalidRequest, words, type Field } from '../wording.ts';
import type { ParsedRequest } from './parse-request.ts';

/** docs/limits.md lists these for users. */
const REQUEST_LIMITS = {
  /** Of the whole request, as JSON. */
  characters: 16_000_000,
  messages: 20_000,
  stopStrings: 10_000,
  choices: 1_000,
  /** Text that is turned into tokens but is no prompt, and so has no context to bound it. */
  tokenisedCharacters: 500_000,
};

function check(subject: Field | string, size: number, limit: number, unit: string): void {
  if (size > limit)
    throw invalidRequest(words`${subject} is over the limit of ${limit.toLocaleString('en')} ${unit}.`);
}

/** Numbers among the parts are token ids. */
export function checkTokenisable(name: string, parts: readonly (string | number)[]): void {
  const length = parts.reduce<number>((sum, part) => sum + (typeof part === 'string' ? part.length : 0), 0);
  check(field(name), length, REQUEST_LIMITS.tokenisedCharacters, 'characters');
}

export function checkChoiceCount(count: number): void {
  check(field('choices'), count, REQUEST_LIMITS.choices, 'labels');
}

export function checkRequestSize(request: ParsedRequest): void {
  check(field('messages'), request.messages.length, REQUEST_LIMITS.messages, 'messages');
  check(field('stop'), request.stop.length, REQUEST_LIMITS.stopStrings, 'strings');
  checkTokenisable(
    'logitBias',
    request.logitBias.map(([token]) => token),
  );
  checkTokenisable('preservedTokens', request.preservedTokens);
  check('The request', writeExactJson(request).length, REQUEST_LIMITS.characters, 'characters');
}
