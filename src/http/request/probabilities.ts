import { aBoolean, invalidRequest } from '../../request/check-fields.ts';
import { anAlternativeCount } from '../../request/parse/parse-request.ts';
import type { Fields } from './fields.ts';

/** `logprobs` and `top_logprobs`, as OpenAI's chat and Ollama have them, as the engine's `nProbs`. */
export function readLogprobs(body: Fields): number | undefined {
  const count = body.get<number>('top_logprobs', anAlternativeCount);
  if (body.get('logprobs', aBoolean)) return count ?? 0;
  if (count) throw invalidRequest('"top_logprobs" needs "logprobs": true.');
  return undefined;
}
