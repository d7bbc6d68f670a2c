import type { GenerateRequest } from '../../request/request.ts';
import { words } from '../../request/wording.ts';
import { badRequest } from '../route-error.ts';
import type { Fields } from './fields.ts';

/** The raw prompt of `/completion` and `/v1/completions`. */
export function readPrompt(body: Fields): GenerateRequest['completion'] {
  const given = body.require('prompt');
  // An array with no token id in it is a batch of prompts.
  const isBatch =
    Array.isArray(given) && given.every((item) => typeof item === 'string' || Array.isArray(item));
  if (!isBatch) return body.pass('completion', 'prompt');
  if (given.length !== 1) {
    throw badRequest(words`${body.field('prompt')} holds ${given.length} prompts. Send one in each request.`);
  }
  body.standsFor(['completion'], 'prompt', 0);
  return given[0];
}
