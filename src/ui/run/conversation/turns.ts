import type { Reply } from '../reply.ts';
import type { Turn } from '../run-spec.ts';

/** A reply that was stopped, cut off or steered cannot be built on, even if a call in it is whole. */
export function isWhole({ result }: Reply): boolean {
  return result !== undefined && result.finishReason !== 'length';
}

/** A whole reply and what answers it: a result for each of its calls or, if it has none, the user's next message. */
export function turnsAfter({ text, reasoning, result }: Reply, answers: readonly string[]): Turn[] {
  const toolCalls = result?.toolCalls ?? [];
  const said: Turn = { role: 'assistant', content: text, ...(reasoning && { reasoning }) };
  if (toolCalls.length === 0) return [said, { role: 'user', content: answers[0] }];
  return [
    {
      ...said,
      // As text, the arguments go back with the digits and the order of keys that the model wrote.
      toolCalls: toolCalls.map(({ id, name, argumentsText }) => ({ id, name, arguments: argumentsText })),
      overruled: result?.overruled,
    },
    ...toolCalls.map(({ id }, index): Turn => ({ role: 'tool', toolCallId: id, content: answers[index] })),
  ];
}

/** The result of the `call`th call of the message at `index`. Results follow their calls in order. */
export function resultOf(history: readonly Turn[], index: number, call: number): string {
  return history[index + 1 + call].content;
}
