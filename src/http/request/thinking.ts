import { aBoolean, aString } from '../../request/check-fields.ts';
import type { GenerateRequest } from '../../request/request.ts';
import type { Call } from '../route.ts';
import { anInteger, either } from './rules.ts';

/** Whether to think, in each API's words for it. As in llama.cpp and Ollama, a model that can does. */
export async function readThinking({ body, engine, defaults }: Call): Promise<GenerateRequest> {
  const { canReason } = await engine.properties();
  const wishes = [
    body.object('chat_template_kwargs').get<boolean>('enable_thinking', aBoolean),
    body.get<string>('reasoning_effort', aString),
    body.get<boolean | string>('think', either(aBoolean, aString)),
  ];
  const wish = wishes.find((value) => value !== undefined);
  const isWanted = wish === undefined ? (defaults.thinking ?? true) : wish !== false && wish !== 'none';
  const reasoningBudget = body.getFor<number>('reasoningBudget', 'reasoning_budget_tokens', anInteger);

  if (isWanted && wish !== undefined && !canReason) {
    body.warn('The request to think was ignored: this model has no reasoning block.');
  } else if (isWanted && typeof wish === 'string') {
    body.warn(`The level of effort "${wish}" was ignored: set "reasoning_budget_tokens" to limit reasoning.`);
  }
  return isWanted && canReason ? { thinking: true, reasoningBudget } : { thinking: false };
}
