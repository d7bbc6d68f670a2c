import type { Message } from '../../request/message.ts';
import type { ConstraintFields, GenerateRequest } from '../../request/request.ts';
import { aBoolean, aString, oneOf } from '../../request/validate.ts';
import { constraintOf, readConstraint, readNamedSchema } from '../request/constraint.ts';
import { Conversation } from '../request/conversation.ts';
import type { Fields } from '../request/fields.ts';
import { readGuidedFields } from '../request/guided.ts';
import { withOpenEnding } from '../request/open-ending.ts';
import { readSampling } from '../request/sampling.ts';
import { someStrings } from '../request/schemas.ts';
import { readThinking } from '../request/thinking.ts';
import type { RouteRequest } from '../route.ts';
import type { CustomTools } from './custom-tools.ts';
import { readInput } from './input.ts';
import { readResponsesTools } from './tools.ts';

export interface ResponsesRequest {
  request: GenerateRequest;
  customTools: CustomTools;
  /** The conversation without its instructions, which a later response does not inherit. */
  input: readonly Message[];
  /** The settings that a response repeats. */
  echo: { store: boolean };
}

/** Each with the value that it has when it is left out. */
const ECHOED = {
  instructions: null,
  max_output_tokens: null,
  metadata: {},
  parallel_tool_calls: true,
  previous_response_id: null,
  reasoning: null,
  temperature: null,
  text: { format: { type: 'text' } },
  tool_choice: 'auto',
  tools: [],
  top_p: null,
};

/** The body of `/v1/responses`. */
export async function readResponsesRequest(call: RouteRequest): Promise<ResponsesRequest> {
  const { body } = call;
  body.skip(
    'model',
    'user',
    'safety_identifier',
    'prompt_cache_key',
    'prompt_cache_retention',
    'service_tier',
  );
  // Both are about what only OpenAI does: padding its events, and running its own tools.
  body.skip('stream_options', 'max_tool_calls');
  body.refuse('background', 'a response is written while its request waits', false);
  body.refuse('conversation', 'use "previous_response_id"');
  body.refuse('prompt', 'no prompts are stored. Give "instructions" and "input"');
  body.ignore('truncation', 'a conversation that is too long is refused', 'disabled');
  const text = body.object('text');
  text.ignore('verbosity', 'the model has no such setting', 'medium');

  const conversation = new Conversation();
  const instructions = body.get('instructions', aString);
  if (instructions) conversation.add({ role: 'system', content: instructions }, body, 'instructions');
  readInput(call, conversation);
  const { fields, customTools } = await readResponsesTools(call);
  const wantsLogprobs = body.get('include', someStrings)?.includes('message.output_text.logprobs');
  const request = await withOpenEnding(call, {
    messages: conversation.messages,
    ...readSampling(body, 'max_output_tokens'),
    ...readConstraint(body, [[text.field('format'), readFormat(text)], ...readGuidedFields(body)]),
    ...fields,
    ...(await readThinking(call, 'effort')),
    nProbs: body.pass('nProbs', 'top_logprobs') ?? (wantsLogprobs ? 0 : undefined),
  });
  const echoed = Object.entries(ECHOED).map(([name, usual]) => [name, body.get(name) ?? usual]);
  return {
    request,
    customTools,
    input: conversation.messages.slice(instructions ? 1 : 0),
    echo: { ...Object.fromEntries(echoed), store: body.get('store', aBoolean) ?? true },
  };
}

function readFormat(text: Fields): ConstraintFields | undefined {
  if (!text.has('format')) return undefined;
  const format = text.object('format');
  const type = format.require('type', oneOf('text', 'json_object', 'json_schema'));
  if (type === 'json_schema') return readNamedSchema(format);
  return type === 'json_object' ? constraintOf({}) : undefined;
}
