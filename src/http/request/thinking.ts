import * as v from 'valibot';
import { aBoolean, aString } from '../../request/validate.ts';
import type { GenerateRequest } from '../../request/request.ts';
import type { RouteRequest } from '../route.ts';

const WISHES = {
  enable_thinking: aBoolean,
  reasoning_effort: aString,
  think: v.union([aBoolean, aString], 'true, false or a string'),
};

/** Whether to think, in each API's words for it. As in llama.cpp and Ollama, a model that can does. */
export async function readThinking(
  { body, engine, defaults }: RouteRequest,
  usualName: keyof typeof WISHES,
): Promise<GenerateRequest> {
  const { canReason } = await engine.properties();
  const options = body.object('chat_template_kwargs');
  const wishes = Object.entries(WISHES).map(([name, schema]) => {
    const fields = name === 'enable_thinking' ? options : body;
    return { name, fields, wish: fields.get<boolean | string>(name, schema) };
  });
  const [{ name, fields, wish }] = [
    ...wishes.filter((each) => each.wish !== undefined),
    ...wishes.filter((each) => each.name === usualName),
  ];
  fields.standsFor(['thinking'], name);
  const isWanted = wish === undefined ? (defaults.thinking ?? true) : wish !== false && wish !== 'none';
  const reasoningBudget = body.pass('reasoningBudget', 'reasoning_budget_tokens');

  if (isWanted && wish !== undefined && !canReason) {
    body.warn('The request to think was ignored: this model has no reasoning block.');
  } else if (isWanted && typeof wish === 'string') {
    body.warn(`The level of effort "${wish}" was ignored: set "reasoning_budget_tokens" to limit reasoning.`);
  }
  return isWanted && canReason ? { thinking: true, reasoningBudget } : { thinking: false };
}
