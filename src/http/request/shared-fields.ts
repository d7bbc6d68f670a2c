import type { GenerateRequest, ToolFields } from '../../request/request.ts';
import type { RouteRequest } from '../route.ts';
import { readConstraint, readSchemaFields } from './constraint.ts';
import { readGuidedFields } from './guided.ts';
import { readSampling, type LimitName } from './sampling.ts';
import { readTriggers } from './triggers.ts';

/** What llama.cpp takes on its own routes and on OpenAI's alike. `logprobs` is the count that OpenAI's fields ask for. */
export async function readSharedFields(
  call: RouteRequest,
  usualLimit: LimitName,
  logprobs?: number,
  tools: ToolFields = {},
): Promise<GenerateRequest> {
  const { body } = call;
  body.skip('model', 'user', 'safety_identifier', 'prompt_cache_key');
  body.refuse('lora', 'adapters cannot be loaded');
  body.ignore('id_slot', 'there is one slot', -1, 0);
  body.ignore('store', 'nothing is stored', false);

  const nProbs = (body.get('n_probs') ?? 0) === 0 ? logprobs : body.pass('nProbs');
  const postSamplingProbs = body.pass('postSamplingProbs');
  return {
    ...readSampling(body, usualLimit),
    ...readConstraint(body, [...readSchemaFields(body), ...readGuidedFields(body)]),
    ...(await readTriggers(call)),
    ...tools,
    ...(nProbs !== undefined && { nProbs, postSamplingProbs }),
  };
}
