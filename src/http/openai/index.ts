import { RouteError } from '../route-error.ts';
import type { RouteRequest, Routes } from '../route.ts';
import { chatCompletions } from './chat.ts';
import { completions } from './completions.ts';

export const openAiRoutes: Routes = {
  'POST /v1/chat/completions': chatCompletions,
  'POST /chat/completions': chatCompletions,
  'POST /v1/completions': completions,
  'GET /v1/models': listModels,
  'GET /models': listModels,
  'GET /v1/models/*': findModel,
};

function listModels(call: RouteRequest): object {
  return { object: 'list', data: call.modelNames.map((name) => describeModel(call, name)) };
}

function findModel(call: RouteRequest): object {
  const { engine, modelNames, path } = call;
  const asked = path.slice('/v1/models/'.length);
  const name = [...modelNames, engine.model.id].find((known) =>
    [known, encodeURIComponent(known)].includes(asked),
  );
  if (name !== undefined) return describeModel(call, name);
  throw new RouteError(404, `The only model here is "${modelNames[0]}".`, 'model_not_found');
}

function describeModel({ engine: { model }, startedAt }: RouteRequest, id: string): object {
  const created = Math.floor(startedAt.getTime() / 1000);
  return {
    id,
    object: 'model',
    created,
    owned_by: 'bridle',
    meta: { n_ctx: model.contextSize },
    // Anthropic's clients ask at the same path.
    type: 'model',
    display_name: id,
    created_at: startedAt.toISOString(),
  };
}
