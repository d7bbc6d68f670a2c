import type { RouteRequest, Routes } from '../route.ts';
import { chat } from './chat.ts';
import { generate } from './generate.ts';

/** Clients choose features by Ollama's version, so this is one of Ollama's that has logprobs. It is not Bridle's. */
const OLLAMA_VERSION = '0.12.11';

export const ollamaRoutes: Routes = {
  'POST /api/generate': generate,
  'POST /api/chat': chat,
  'POST /api/show': show,
  'GET /api/tags': list,
  'GET /api/ps': list,
  'GET /api/version': () => ({ version: OLLAMA_VERSION }),
};

function list(call: RouteRequest): object {
  const { id } = call.engine.model;
  return { models: [{ name: id, model: id, size: 0, digest: '', ...describe(call) }] };
}

async function show(call: RouteRequest): Promise<object> {
  const { body, engine } = call;
  body.skip('model', 'name');
  body.ignore('verbose', 'there is no more to show', false);
  const { chatTemplate, canReason, vocabularySize } = await engine.properties();
  return {
    ...describe(call),
    modelfile: '',
    parameters: `num_ctx ${engine.model.contextSize}`,
    template: chatTemplate,
    // Clients find the context's length under the architecture's name.
    model_info: {
      'general.architecture': 'bridle',
      'general.basename': engine.model.id,
      'bridle.context_length': engine.model.contextSize,
      'bridle.vocab_size': vocabularySize,
    },
    capabilities: ['completion', 'tools', ...(canReason ? ['thinking'] : [])],
  };
}

function describe({ engine, startedAt }: RouteRequest): object {
  return {
    modified_at: startedAt.toISOString(),
    details: {
      parent_model: '',
      format: engine.model.runtime,
      family: '',
      families: [],
      parameter_size: '',
      quantization_level: '',
    },
  };
}
