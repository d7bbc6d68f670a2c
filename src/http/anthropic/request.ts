import * as v from 'valibot';
import type { Tool } from '../../grammar/frontends/tools/index.ts';
import type { Message } from '../../request/message.ts';
import type { GenerateRequest, ToolFields } from '../../request/request.ts';
import { aBoolean, anObject, aString, oneOf } from '../../request/validate.ts';
import { aSchema, constraintOf, readConstraint, type Given } from '../request/constraint.ts';
import { Conversation } from '../request/conversation.ts';
import type { Fields } from '../request/fields.ts';
import { readTextPart, readTextParts, TEXT_ONLY } from '../request/messages.ts';
import { withOpenEnding } from '../request/open-ending.ts';
import { readSampling } from '../request/sampling.ts';
import { textOrArray } from '../request/schemas.ts';
import { readThinking } from '../request/thinking.ts';
import { choiceOf } from '../request/tool-choice.ts';
import { aToolType, withToolSettings } from '../request/tools.ts';
import { RouteError } from '../route-error.ts';
import type { RouteRequest } from '../route.ts';

const BLOCK_TYPES = {
  system: ['text'],
  user: ['text', 'tool_result'],
  assistant: ['text', 'tool_use', 'thinking', 'redacted_thinking'],
};
type Role = keyof typeof BLOCK_TYPES;

/** The body of `/v1/messages`. */
export async function readMessagesRequest(call: RouteRequest): Promise<GenerateRequest> {
  const { body } = call;
  body.skip('model', 'metadata', 'service_tier', 'speed', 'inference_geo', 'cache_control');
  body.refuse('mcp_servers', 'the server runs no tools. Give them in "tools"');
  for (const name of ['resumption', 'compaction']) body.refuse(name, 'send the whole conversation');
  refuseThread(body);
  const output = body.object('output_config');
  output.ignore('effort', 'set "thinking.budget_tokens" to limit reasoning');
  return withOpenEnding(call, {
    messages: readConversation(body),
    ...readSampling(body, 'max_tokens', { stopName: 'stop_sequences' }),
    ...readConstraint(body, [readFormat(output, 'format'), readFormat(body, 'output_format')]),
    ...(await readTools(call)),
    ...(await readThinking(call, 'type')),
  });
}

/** No thread is kept. On this error, Anthropic's clients send the whole conversation again. */
function refuseThread(body: Fields): void {
  if ((body.get('thread', anObject)?.type ?? 'create') !== 'create')
    throw new RouteError(
      404,
      'This server keeps no threads. Send the whole conversation.',
      'thread_not_found',
    );
}

function readFormat(fields: Fields, name: string): Given {
  if (!fields.has(name)) return [fields.field(name), undefined];
  const format = fields.object(name);
  format.get('type', oneOf('json_schema'));
  return [fields.field(name), constraintOf(format.require('schema', aSchema))];
}

function readConversation(body: Fields): Message[] {
  const conversation = new Conversation();
  const system = readTextParts(body, 'system');
  if (system) conversation.add({ role: 'system', content: system }, body, 'system');
  body.require('messages');
  for (const message of body.objects('messages')) {
    const role = message.require('role', oneOf<Role>('user', 'assistant', 'system'));
    const content = message.require('content', textOrArray);
    if (typeof content === 'string') {
      conversation.add({ role, content }, message);
      continue;
    }
    const texts: string[] = [];
    for (const block of message.objects('content')) {
      const piece = readBlock(block, role);
      if (piece.role === role && role !== 'assistant') texts.push(piece.content);
      else conversation.add(piece, block);
    }
    // After the results, which must follow their calls.
    if (texts.length > 0 || content.length === 0)
      conversation.add({ role, content: texts.join('\n') }, message);
  }
  return conversation.messages;
}

function readBlock(block: Fields, role: Role): Message {
  const types = BLOCK_TYPES[role];
  const expected = `${types.map((type) => `"${type}"`).join(' or ')} in this role (${TEXT_ONLY})`;
  block.skip('cache_control', 'signature', 'data', 'caller');
  switch (block.require('type', v.picklist(types, expected))) {
    case 'tool_use': {
      const id = block.require('id', aString);
      const call = { id, name: block.require('name', aString), arguments: block.get('input', anObject) };
      return { role, content: '', toolCalls: [call] };
    }
    case 'tool_result': {
      const content =
        (block.get('is_error', aBoolean) ? 'Error: ' : '') + (readTextParts(block, 'content') ?? '');
      return { role: 'tool', content, toolCallId: block.require('tool_use_id', aString) };
    }
    case 'text':
      return { role, content: readTextPart(block) };
    default:
      return { role, content: '', reasoning: block.get('thinking', aString) };
  }
}

async function readTools(call: RouteRequest): Promise<ToolFields> {
  const { body } = call;
  const tools = body.objects('tools').map((tool): Tool => {
    tool.get('type', aToolType('custom'));
    tool.skip('cache_control', 'strict', 'eager_input_streaming');
    const name = tool.require('name', aString);
    const parameters = tool.require('input_schema', anObject);
    return {
      type: 'function',
      function: { name, description: tool.get('description', aString), parameters },
    };
  });
  body.standsFor(['toolChoice'], 'tool_choice');
  const choice = body.object('tool_choice');
  const type = body.has('tool_choice')
    ? choice.require('type', oneOf('auto', 'any', 'tool', 'none'))
    : undefined;
  const toolChoice =
    type === 'tool' ? choiceOf(choice.require('name', aString)) : type === 'any' ? 'required' : type;
  const fields = await withToolSettings(call, { tools, toolChoice });
  return choice.get('disable_parallel_tool_use', aBoolean) ? { ...fields, parallelToolCalls: false } : fields;
}
