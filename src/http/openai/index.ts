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
  return { object: 'list', data: [describeModel(call)] };
}

function findModel(call: RouteRequest): object {
  const { id } = call.engine.model;
  if ([id, encodeURIComponent(id)].includes(call.path.slice('/v1/models/'.length)))
    return describeModel(call);
  throw new RouteError(404, `The only model here is "${id}".`, 'model_not_found');
}

function describeModel({ engine: { model }, startedAt }: RouteRequest): object {
  const created = Math.floor(startedAt.getTime() / 1000);
  return { id: model.id, object: 'model', created, owned_by: 'bridle', meta: { n_ctx: model.contextSize } };
}
