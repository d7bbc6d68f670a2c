import type { Message } from '../message.ts';
import { invalidRequest } from '../check-fields.ts';
import type { GenerateRequest, ParsedRequest } from '../request.ts';

/** Takes a final assistant message, which the model is to continue, off the conversation. */
export function splitPrefill(
  conversation: Message[],
  { tools = [], schema, format }: GenerateRequest,
): Pick<ParsedRequest, 'messages' | 'prefill'> {
  const last = conversation.at(-1);
  if (last?.role !== 'assistant') return { messages: conversation, prefill: '' };
  const messages = conversation.slice(0, -1);
  if (messages.length === 0) throw invalidRequest('"messages" must have more than an assistant message.');
  if (messages.at(-1)?.role === 'assistant')
    throw invalidRequest('"messages" must not end with two assistant messages.');
  if (last.toolCalls) throw invalidRequest('"messages" must not end with calls: add the result of each.');
  if (last.reasoning)
    throw invalidRequest('A final assistant message cannot have reasoning: only its text is continued.');
  // Some clients add an empty message for the reply to go in.
  if (last.content && (tools.length > 0 || schema !== undefined || format)) {
    throw invalidRequest(
      'A final assistant message cannot be used with tools or a schema, which shape a reply from its start.',
    );
  }
  return { messages, prefill: last.content };
}
