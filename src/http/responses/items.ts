import type { Message } from '../../request/message.ts';
import type { IdentifiedCall } from '../../request/result.ts';
import { randomId } from '../reply/random-id.ts';

export type ItemStatus = 'in_progress' | 'completed' | 'incomplete';

/** One item of a response's output. Each kind holds a text that grows, and has its own names for that. */
export interface Item {
  id: string;
  text: string;
  /** As it stands now. */
  toWire(status: ItemStatus): object;
  /** As a later request's history. */
  toMessage(): Message;
  /** Followed by `.delta` or `.done`, it names the events about the text. */
  event: string;
  /** The text's field in its `.done` event. */
  textField: string;
  /** Of a kind whose text lies in a part of the item. */
  part?: { event: string; place: object; toWire(): object };
}

/** `logprobs` is filled as the text grows. */
export function messageItem(logprobs: object[]): Item {
  const part = (): object => ({
    type: 'output_text',
    text: item.text,
    annotations: [],
    logprobs: [...logprobs],
  });
  const item: Item = {
    id: randomId('msg_'),
    text: '',
    toWire: (status) => ({
      type: 'message',
      id: item.id,
      status,
      role: 'assistant',
      content: status === 'in_progress' ? [] : [part()],
    }),
    toMessage: () => ({ role: 'assistant', content: item.text }),
    event: 'response.output_text',
    textField: 'text',
    part: { event: 'response.content_part', place: { content_index: 0 }, toWire: part },
  };
  return item;
}

/** Clients show a summary, so the whole reasoning stands as one. */
export function reasoningItem(): Item {
  const part = (): object => ({ type: 'summary_text', text: item.text });
  const item: Item = {
    id: randomId('rs_'),
    text: '',
    toWire: (status) => ({
      type: 'reasoning',
      id: item.id,
      summary: status === 'in_progress' ? [] : [part()],
    }),
    toMessage: () => ({ role: 'assistant', content: '', reasoning: item.text }),
    event: 'response.reasoning_summary_text',
    textField: 'text',
    part: { event: 'response.reasoning_summary_part', place: { summary_index: 0 }, toWire: part },
  };
  return item;
}

export function callItem({ id, name, argumentsText }: IdentifiedCall, isCustom: boolean): Item {
  const type = isCustom ? 'custom_tool_call' : 'function_call';
  const textField = isCustom ? 'input' : 'arguments';
  const item: Item = {
    id: randomId(isCustom ? 'ctc_' : 'fc_'),
    text: '',
    toWire: (status) => ({ type, id: item.id, status, call_id: id, name, [textField]: item.text }),
    toMessage: () => ({
      role: 'assistant',
      content: '',
      toolCalls: [{ id, name, arguments: argumentsText }],
    }),
    event: `response.${type}_${textField}`,
    textField,
  };
  return item;
}
