import * as v from 'valibot';
import { aBoolean, aString, oneOf } from '../../request/validate.ts';
import type { GenerateRequest } from '../../request/request.ts';
import type { RouteRequest } from '../route.ts';
import type { Fields } from './fields.ts';

/** Yes, no, or a level of effort. */
type Wish = boolean | string;

const aSwitchOrLevel = v.union([aBoolean, aString], 'true, false or a string');
const aThinkingType = v.pipe(
  oneOf('enabled', 'adaptive', 'disabled'),
  v.transform((type) => type !== 'disabled'),
);

/** Whether to think, in each API's words for it. A model that can does, except in Anthropic's API, where it waits to be asked. */
export async function readThinking(
  { body, engine, defaults }: RouteRequest,
  usualName: 'enable_thinking' | 'think' | 'effort' | 'type',
): Promise<GenerateRequest> {
  const { canReason } = await engine.properties();
  const reasoning = body.object('reasoning');
  const thinking = body.object('thinking');
  // The reasoning is always given, and given whole.
  reasoning.skip('summary', 'generate_summary');
  thinking.skip('display');
  const places: [Fields, string, v.GenericSchema<unknown, Wish>][] = [
    [body.object('chat_template_kwargs'), 'enable_thinking', aBoolean],
    [body, 'reasoning_effort', aString],
    [body, 'think', aSwitchOrLevel],
    [reasoning, 'enabled', aBoolean],
    [reasoning, 'effort', aString],
    [thinking, 'type', aThinkingType],
  ];
  const wishes = places.map(([fields, name, schema]) => ({ name, fields, wish: fields.get(name, schema) }));
  const [{ name, fields, wish }] = [
    ...wishes.filter((each) => each.wish !== undefined),
    ...wishes.filter((each) => each.name === usualName),
  ];
  fields.standsFor(['thinking'], name);
  const isWanted =
    wish === undefined ? (defaults.thinking ?? usualName !== 'type') : wish !== false && wish !== 'none';
  const reasoningBudget = thinking.has('budget_tokens')
    ? thinking.pass('reasoningBudget', 'budget_tokens')
    : body.pass('reasoningBudget', 'reasoning_budget_tokens');

  if (isWanted && wish !== undefined && !canReason) {
    body.warn('The request to think was ignored: this model has no reasoning block.');
  } else if (isWanted && typeof wish === 'string') {
    body.warn(`The level of effort "${wish}" was ignored: set "reasoning_budget_tokens" to limit reasoning.`);
  }
  return isWanted && canReason ? { thinking: true, reasoningBudget } : { thinking: false };
}
