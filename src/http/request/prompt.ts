import type { GenerateRequest } from '../../request/request.ts';
import { words } from '../../request/wording.ts';
import { badRequest } from '../route-error.ts';
import type { RouteRequest } from '../route.ts';
import { MAX_ANSWERS } from './answers.ts';

type Prompt = GenerateRequest['completion'];

/** The raw prompts of `/completion` and `/v1/completions`. */
export async function readPrompts({ body, engine }: RouteRequest): Promise<Prompt[]> {
  const given = body.require('prompt');
  // An array with no token id in it is a batch of prompts.
  const isBatch =
    Array.isArray(given) && given.every((item) => typeof item === 'string' || Array.isArray(item));
  if (!isBatch) return [body.pass('completion', 'prompt')];
  if (given.length === 0 || given.length > MAX_ANSWERS) {
    throw badRequest(
      words`${body.field('prompt')} holds ${given.length} prompts. Send from 1 to ${MAX_ANSWERS}.`,
    );
  }
  // So that a faulty one is named, and before the model has answered those before it.
  for (const [index, completion] of given.entries()) {
    body.standsFor(['completion'], 'prompt', index);
    await engine.applyTemplate({ completion });
  }
  if (given.length > 1) body.standsFor(['completion'], 'prompt');
  return given;
}
