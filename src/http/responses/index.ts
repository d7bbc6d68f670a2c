import { aBoolean } from '../../request/validate.ts';
import { generate } from '../reply/generate.ts';
import { RouteError } from '../route-error.ts';
import type { RouteRequest, Routes } from '../route.ts';
import { stepsWithInputs } from './custom-tools.ts';
import { responseShape } from './reply.ts';
import { readResponsesRequest } from './request.ts';

export const responsesRoutes: Routes = {
  'POST /v1/responses': createResponse,
  'POST /responses': createResponse,
  'GET /v1/responses/*': findResponse,
};

async function createResponse(call: RouteRequest): Promise<object> {
  const asked = await readResponsesRequest(call);
  const shape = { ...responseShape(call, asked), stepsOf: stepsWithInputs(asked.customTools) };
  return generate(call, [asked.request], shape, call.body.get('stream', aBoolean) ?? false);
}

function findResponse({ path, responses }: RouteRequest): object {
  const stored = responses.find(path.slice('/v1/responses/'.length));
  if (!stored) throw new RouteError(404, 'No response with this id is stored.', 'response_not_found');
  return stored.response;
}
