import { aString } from '../../request/validate.ts';
import { jsonLines } from '../reply/framing.ts';
import { RouteError } from '../route-error.ts';
import type { RouteRequest, Routes } from '../route.ts';
import { chat } from './chat.ts';
import { generate } from './generate.ts';

/** Clients choose features by Ollama's version, so this is one of Ollama's that has logprobs. It is not Bridle's. */
const OLLAMA_VERSION = '0.12.11';

export const ollamaRoutes: Routes = {
  'POST /api/generate': generate,
  'POST /api/chat': chat,
  'POST /api/show': show,
  'POST /api/pull': pull,
  'GET /api/tags': list,
  'GET /api/ps': list,
  'GET /api/version': () => ({ version: OLLAMA_VERSION }),
};

async function list(call: RouteRequest): Promise<object> {
  const about = await describe(call);
  return {
    models: call.modelNames.map((name) => ({
      name,
      model: name,
      digest: '',
      context_length: call.engine.model.contextSize,
      ...about,
    })),
  };
}

/** Programs pull their model before they use it, and the one that is loaded needs no more. */
function pull({ body, engine, modelNames }: RouteRequest): object {
  const name = body.get('model', aString) ?? body.get('name', aString) ?? '';
  if ([...modelNames, engine.model.id].some((known) => [known, `${known}:latest`].includes(name)))
    return new Response(jsonLines.frame({ status: 'success' }), {
      headers: { 'Content-Type': jsonLines.contentType },
    });
  throw new RouteError(501, `Bridle serves the one model that it has loaded, which is "${modelNames[0]}".`);
}

async function show(call: RouteRequest): Promise<object> {
  const { body, engine } = call;
  body.skip('model', 'name');
  body.ignore('verbose', 'there is no more to show', false);
  const { chatTemplate, canReason, vocabularySize } = await engine.properties();
  return {
    ...(await describe(call)),
    modelfile: '',
    parameters: `num_ctx ${engine.model.contextSize}`,
    template: chatTemplate,
    // Clients find the context's length under the architecture's name.
    model_info: {
      'general.architecture': 'bridle',
      'general.basename': call.modelNames[0],
      'bridle.context_length': engine.model.contextSize,
      'bridle.vocab_size': vocabularySize,
    },
    capabilities: ['completion', 'tools', ...(canReason ? ['thinking'] : [])],
  };
}

async function describe({ engine, startedAt }: RouteRequest): Promise<object> {
  const { weights } = await engine.properties();
  return {
    size: weights?.bytes ?? 0,
    modified_at: startedAt.toISOString(),
    details: {
      parent_model: '',
      format: engine.model.runtime,
      family: weights?.architecture ?? '',
      families: weights ? [weights.architecture] : [],
      parameter_size: weights ? spellCount(weights.count) : '',
      quantization_level: weights?.quantisation ?? '',
    },
  };
}

/** As in "134.52M" and "1.7B". */
function spellCount(count: number): string {
  return count < 1e9 ? `${(count / 1e6).toFixed(2)}M` : `${(count / 1e9).toFixed(1)}B`;
}
