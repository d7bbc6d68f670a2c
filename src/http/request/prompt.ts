import {
  anArray,
  anIntegerFrom,
  aString,
  invalidRequest,
  type FieldRule,
} from '../../request/check-fields.ts';
import type { Fields } from './fields.ts';
import { either } from './rules.ts';

const aPiece = either(aString, anIntegerFrom(0));

export const textOrTokens: FieldRule = {
  expected: 'a string, or an array of token ids and strings',
  test: (value) => aString.test(value) || (Array.isArray(value) && value.every(aPiece.test)),
};

/** The raw prompt of `/completion` and `/v1/completions`. */
export function readPrompt(body: Fields): string | (string | number)[] {
  body.getFor('completion', 'prompt');
  const given = body.require<string | unknown[]>('prompt', either(aString, anArray));
  // An array with no token id in it is a batch of prompts.
  const batch = Array.isArray(given) && !given.some((item) => typeof item === 'number') ? given : [given];
  if (batch.length !== 1) {
    throw invalidRequest(`"prompt" holds ${batch.length} prompts. Send one in each request.`);
  }
  if (!textOrTokens.test(batch[0])) throw invalidRequest(`"prompt" must be ${textOrTokens.expected}.`);
  return batch[0] as string | (string | number)[];
}
