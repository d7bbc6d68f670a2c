import { aBoolean } from '../../request/validate.ts';
import { words } from '../../request/wording.ts';
import { badRequest } from '../route-error.ts';
import type { Fields } from './fields.ts';

/** `logprobs` and `top_logprobs`, as OpenAI's chat and Ollama have them, as the engine's `nProbs`. */
export function readLogprobs(body: Fields): number | undefined {
  const count = body.pass('nProbs', 'top_logprobs') ?? 0;
  if (body.get('logprobs', aBoolean)) return count;
  if (count !== 0) throw badRequest(words`${body.field('top_logprobs')} needs "logprobs": true.`);
  return undefined;
}
