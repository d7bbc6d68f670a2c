import type { GenerateRequest } from '../../request/request.ts';
import { anInteger } from '../../request/validate.ts';
import { words } from '../../request/wording.ts';
import { badRequest } from '../route-error.ts';
import type { RouteRequest } from '../route.ts';

/** OpenAI's limit on `n`. Here it bounds the answers to all of a body's prompts. */
export const MAX_ANSWERS = 128;

/** `n` requests for each of `prompts`, side by side, so that each finds its prompt in the model's cache. */
export function readAnswers(
  { body, defaults }: RouteRequest,
  prompts: GenerateRequest[],
): { requests: GenerateRequest[]; perPrompt: number } {
  const name = body.has('n_cmpl') ? 'n_cmpl' : 'n';
  const perPrompt = body.get(name, anInteger(1, MAX_ANSWERS)) ?? 1;
  body.refuse('best_of', 'every answer is returned', 1, perPrompt);
  if (prompts.length * perPrompt > MAX_ANSWERS) {
    throw badRequest(
      words`${body.field('prompt')} holds ${prompts.length} prompts, which makes more answers than the limit of ${MAX_ANSWERS}.`,
    );
  }
  const requests = prompts.flatMap((request) => {
    const seed = request.seed ?? defaults.seed ?? -1;
    // With one seed, every answer would be the same.
    const isSeeded = Number.isInteger(seed) && seed >= 0;
    return Array.from({ length: perPrompt }, (_, index) =>
      isSeeded ? { ...request, seed: (seed + index) % (2 ** 32 - 1) } : request,
    );
  });
  return { requests, perPrompt };
}
