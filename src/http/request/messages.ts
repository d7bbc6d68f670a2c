import * as v from 'valibot';
import type { EarlierCall, Message } from '../../request/message.ts';
import { aString, oneOf } from '../../request/validate.ts';
import { badRequest } from '../route-error.ts';
import { words, type Path } from '../../request/wording.ts';
import type { Fields } from './fields.ts';
import { textOrArray } from './schemas.ts';

export const TEXT_ONLY = 'the model reads and writes text only';

export const ROLES: Record<string, Message['role']> = {
  system: 'system',
  developer: 'system',
  user: 'user',
  assistant: 'assistant',
  tool: 'tool',
  function: 'tool',
};

const aRole = oneOf(...Object.keys(ROLES));
const aCallType = oneOf('function');
const aPartType = v.picklist(
  ['text', 'input_text', 'output_text', 'summary_text', 'reasoning_text'],
  `"text" (${TEXT_ONLY})`,
);

/** OpenAI's and Ollama's messages differ only in the names of a few fields, so one reader takes both. */
export function readMessages(body: Fields, { needsContent = true } = {}): Message[] {
  body.require('messages');
  return body.objects('messages').map((message, index) => readMessage(message, index, needsContent));
}

function readMessage(message: Fields, index: number, needsContent: boolean): Message {
  const role = ROLES[message.require('role', aRole)];
  const content = readTextParts(message, 'content');
  const firstOf = (...names: string[]): string | undefined =>
    names.map((name) => message.get(name, aString)).find(Boolean);
  message.refuse('images', TEXT_ONLY);
  message.refuse('audio', TEXT_ONLY);

  if (role === 'assistant') {
    // Clients send back the message that they were given, with what they have added to it.
    message.skip('parsed');
    const toolCalls = readCalls(message, ['messages', index, 'toolCalls']);
    const reasoning = firstOf('reasoning_content', 'reasoning', 'thinking');
    return { role, content: content ?? '', reasoning, ...(toolCalls.length > 0 && { toolCalls }) };
  }
  if (role === 'tool')
    return {
      role,
      content: content ?? '',
      toolCallId: firstOf('tool_call_id'),
      name: firstOf('name', 'tool_name'),
    };
  if (content === undefined && needsContent) throw badRequest(words`${message.field('content')} is missing.`);
  message.ignore('name', 'only the messages of tools have names');
  return { role, content: content ?? '' };
}

/** A string, or an array of parts that each hold one. */
export function readTextParts(fields: Fields, name: string): string | undefined {
  const content = fields.get(name, textOrArray);
  if (!Array.isArray(content)) return content;
  const texts = fields.objects(name).map(readTextPart);
  return texts.join('\n');
}

export function readTextPart(part: Fields): string {
  part.require('type', aPartType);
  // Prefixes are cached unasked, and the others come back with an earlier reply.
  part.skip('cache_control', 'annotations', 'logprobs', 'citations', 'parsed', 'parsed_output');
  return part.require('text', aString);
}

function readCalls(message: Fields, enginePath: Path): EarlierCall[] {
  if (message.get('function_call') !== undefined)
    return [readFunction(message.object('function_call'), [...enginePath, 0])];
  return message.objects('tool_calls').map((call, index) => {
    call.get('type', aCallType);
    call.skip('index');
    const id = call.get('id', aString) || undefined;
    return { id, ...readFunction(call.object('function'), [...enginePath, index]) };
  });
}

function readFunction(fields: Fields, enginePath: Path): EarlierCall {
  fields.skip('index', 'parsed_arguments');
  fields.standsFor(enginePath);
  return { name: fields.require<string>('name'), arguments: fields.get('arguments') };
}
