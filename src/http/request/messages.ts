import type { EarlierCall, Message } from '../../request/message.ts';
import { anArray, anObject, aString, invalidRequest, oneOf } from '../../request/check-fields.ts';
import type { Fields } from './fields.ts';
import { either } from './rules.ts';

export const TEXT_ONLY = 'the model reads and writes text only';

const ROLES: Record<string, Message['role']> = {
  system: 'system',
  developer: 'system',
  user: 'user',
  assistant: 'assistant',
  tool: 'tool',
  function: 'tool',
};

/** OpenAI's and Ollama's messages differ only in the names of a few fields, so one reader takes both. */
export function readMessages(body: Fields): Message[] {
  body.require('messages', anArray);
  return body.objects('messages').map(readMessage);
}

function readMessage(message: Fields): Message {
  const role = ROLES[message.require<string>('role', oneOf(...Object.keys(ROLES)))];
  const content = readContent(message);
  const firstOf = (...names: string[]): string | undefined =>
    names.map((name) => message.get<string>(name, aString)).find(Boolean);
  message.refuse('images', TEXT_ONLY);
  message.refuse('audio', TEXT_ONLY);

  if (role === 'assistant') {
    // Clients send back the message that they were given, with what they have added to it.
    message.skip('parsed');
    const toolCalls = readCalls(message);
    const reasoning = firstOf('reasoning_content', 'reasoning', 'thinking');
    return { role, content: content ?? '', reasoning, ...(toolCalls.length > 0 && { toolCalls }) };
  }
  // Ollama's Python client leaves out a result that is empty.
  if (role === 'tool')
    return {
      role,
      content: content ?? '',
      toolCallId: firstOf('tool_call_id'),
      name: firstOf('name', 'tool_name'),
    };
  if (content === undefined) throw invalidRequest(`${message.quote('content')} is missing.`);
  message.ignore('name', 'only the messages of tools have names');
  return { role, content };
}

function readContent(message: Fields): string | undefined {
  const content = message.get<string | unknown[]>('content', either(aString, anArray));
  if (!Array.isArray(content)) return content;
  const aTextPart = { ...oneOf('text'), expected: `"text" (${TEXT_ONLY})` };
  const texts = message.objects('content').map((part) => {
    part.require('type', aTextPart);
    return part.require<string>('text', aString);
  });
  return texts.join('\n');
}

function readCalls(message: Fields): EarlierCall[] {
  if (message.get('function_call') !== undefined) return [readFunction(message.object('function_call'))];
  return message.objects('tool_calls').map((call) => {
    call.get('type', oneOf('function'));
    call.skip('index');
    return { id: call.get<string>('id', aString) || undefined, ...readFunction(call.object('function')) };
  });
}

function readFunction(fields: Fields): EarlierCall {
  fields.skip('index', 'parsed_arguments');
  return {
    name: fields.require('name', aString),
    arguments: fields.get('arguments', either(aString, anObject)) || {},
  };
}
