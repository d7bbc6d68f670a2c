import type { Message } from '../../request/message.ts';
import { aString, oneOf } from '../../request/validate.ts';
import { words } from '../../request/wording.ts';
import type { Conversation } from '../request/conversation.ts';
import type { Fields } from '../request/fields.ts';
import { readTextParts, ROLES } from '../request/messages.ts';
import { textOrArray } from '../request/schemas.ts';
import { badRequest } from '../route-error.ts';
import type { RouteRequest } from '../route.ts';
import type { ResponseStore, StoredResponse } from './store.ts';

const anItemType = oneOf(
  'message',
  'reasoning',
  'function_call',
  'function_call_output',
  'custom_tool_call',
  'custom_tool_call_output',
  'item_reference',
);
const aRole = oneOf('user', 'assistant', 'system', 'developer');

/** Adds the conversation of the previous response, if one is named, and then `input`. */
export function readInput({ body, responses }: RouteRequest, conversation: Conversation): void {
  body.standsFor(['messages'], 'input');
  if (body.has('previous_response_id')) {
    const { input, output } = findStored(responses, body, 'previous_response_id');
    for (const piece of [...input, ...output.values()]) conversation.add(piece, body, 'previous_response_id');
  }
  const input = body.require('input', textOrArray);
  if (typeof input === 'string') conversation.add({ role: 'user', content: input }, body, 'input');
  else for (const item of body.objects('input')) conversation.add(readItem(item, responses), item);
}

function readItem(item: Fields, responses: ResponseStore): Message {
  // Clients send back the items that they were given, with what they have added to them.
  item.skip('id', 'status', 'phase', 'encrypted_content', 'parsed_arguments');
  const isReference = item.has('id') && !item.has('role');
  const type = item.get('type', anItemType) ?? (isReference ? 'item_reference' : 'message');
  switch (type) {
    case 'message':
      item.require('content');
      return { role: ROLES[item.require('role', aRole)], content: readTextParts(item, 'content') ?? '' };
    case 'reasoning': {
      const [content, summary] = ['content', 'summary'].map((name) => readTextParts(item, name));
      return { role: 'assistant', content: '', reasoning: content || summary || undefined };
    }
    case 'function_call':
    case 'custom_tool_call': {
      const values =
        type === 'function_call' ? item.get('arguments') : { input: item.require('input', aString) };
      const call = {
        id: item.require('call_id', aString),
        name: item.require('name', aString),
        arguments: values,
      };
      return { role: 'assistant', content: '', toolCalls: [call] };
    }
    case 'function_call_output':
    case 'custom_tool_call_output':
      return {
        role: 'tool',
        content: readTextParts(item, 'output') ?? '',
        toolCallId: item.require('call_id', aString),
      };
    case 'item_reference': {
      const piece = findStored(responses, item, 'id').output.get(item.require('id', aString));
      if (!piece)
        throw badRequest(words`${item.field('id')} names a whole response. Use "previous_response_id".`);
      return piece;
    }
  }
}

function findStored(responses: ResponseStore, fields: Fields, name: string): StoredResponse {
  const stored = responses.find(fields.require(name, aString));
  if (stored) return stored;
  throw badRequest(
    words`${fields.field(name)} names nothing that is stored. The server keeps only its latest responses, until it stops. Send the whole conversation, with "store": false.`,
  );
}
