import { aBoolean, aNumber, invalidRequest } from '../../errors/check-fields.ts';
import type { Fields } from './fields.ts';

/** Each token of the reply carries this many others, so the limit is one on the reply's size. */
const MAX_ALTERNATIVES = 1000;

export const aCount = aNumber(
  `an integer from 0 to ${MAX_ALTERNATIVES}`,
  (value) => Number.isInteger(value) && value >= 0 && value <= MAX_ALTERNATIVES,
);

/** `logprobs` and `top_logprobs`, as OpenAI's chat and Ollama have them, as the engine's `nProbs`. */
export function readLogprobs(body: Fields): number | undefined {
  const count = body.get<number>('top_logprobs', aCount);
  if (body.get('logprobs', aBoolean)) return count ?? 0;
  if (count) throw invalidRequest('"top_logprobs" needs "logprobs": true.');
  return undefined;
}
