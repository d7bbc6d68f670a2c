import { aBoolean } from '../../request/validate.ts';
import { generate, withDefaults } from '../reply/generate.ts';
import type { RouteRequest, Routes } from '../route.ts';
import { messageShape } from './reply.ts';
import { readMessagesRequest } from './request.ts';

export const anthropicRoutes: Routes = {
  'POST /v1/messages': createMessage,
  'POST /v1/messages/count_tokens': countTokens,
};

async function createMessage(call: RouteRequest): Promise<object> {
  const request = await readMessagesRequest(call);
  return generate(call, [request], messageShape(call), call.body.get('stream', aBoolean) ?? false);
}

async function countTokens(call: RouteRequest): Promise<object> {
  const { engine, defaults } = call;
  const prompt = await engine.applyTemplate(withDefaults(await readMessagesRequest(call), defaults));
  // A long conversation is just what gets counted, so it goes in pieces that the tokenizer's limit allows.
  const pieces = prompt.match(/[^]{1,100000}/gu) ?? [];
  const tokens = await Promise.all(pieces.map((piece) => engine.tokenize(piece)));
  return { input_tokens: tokens.reduce((sum, { length }) => sum + length, 0) };
}
