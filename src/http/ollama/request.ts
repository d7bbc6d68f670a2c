import type { GenerateRequest, ToolFields } from '../../request/request.ts';
import { readConstraint, readFormat, readText } from '../request/constraint.ts';
import { readLogprobs } from '../request/probabilities.ts';
import { readSampling } from '../request/sampling.ts';
import type { RouteRequest } from '../route.ts';

/** Where Ollama's defaults are not llama.cpp's. */
const TOP_P = 0.9;
const MIN_P = 0;
const LOAD_OPTIONS = ['num_batch', 'num_gpu', 'main_gpu', 'use_mmap', 'num_thread', 'draft_num_predict'];

/** What `/api/generate` and `/api/chat` both take. */
export function readOllamaFields(
  { body, engine, defaults }: RouteRequest,
  tools: ToolFields = {},
): GenerateRequest {
  const { contextSize } = engine.model;
  body.skip('model');
  body.ignore('keep_alive', 'the model stays loaded', -1);
  const options = body.object('options');
  options.ignore('num_ctx', `the model was loaded with a context of ${contextSize}`, contextSize);
  for (const name of LOAD_OPTIONS) options.ignore(name, 'the model is already loaded');

  const sampling = readSampling(options, 'num_predict', { truncates: true });
  return {
    ...sampling,
    // Ollama reads 0 as no limit given.
    maxTokens: sampling.maxTokens === 0 ? undefined : sampling.maxTokens,
    topP: sampling.topP ?? defaults.topP ?? TOP_P,
    minP: sampling.minP ?? defaults.minP ?? MIN_P,
    ...readConstraint(body, [readFormat(body), readText(options, 'grammar')]),
    ...tools,
    nProbs: readLogprobs(body),
  };
}
