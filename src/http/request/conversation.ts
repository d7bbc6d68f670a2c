import type { Message } from '../../request/message.ts';
import type { Fields } from './fields.ts';

/** The engine's messages, from an API that gives an assistant's reasoning, text and calls as separate pieces. */
export class Conversation {
  readonly messages: Message[] = [];

  /** The engine's errors about the piece will name `source`, or what lies at `keys` in it. */
  add(piece: Message, source: Fields, ...keys: string[]): void {
    const last = this.messages.at(-1);
    const earlier =
      piece.role === 'assistant' && last?.role === 'assistant' ? this.messages.pop() : undefined;
    const path = ['messages', this.messages.length];
    if (!earlier) source.standsFor(path, ...keys);
    if (piece.toolCalls) source.standsFor([...path, 'toolCalls', earlier?.toolCalls?.length ?? 0], ...keys);
    this.messages.push(earlier ? joined(earlier, piece) : piece);
  }
}

function joined(first: Message, second: Message): Message {
  const join = (...texts: (string | undefined)[]): string => texts.filter(Boolean).join('\n');
  const toolCalls = [...(first.toolCalls ?? []), ...(second.toolCalls ?? [])];
  return {
    role: 'assistant',
    content: join(first.content, second.content),
    reasoning: join(first.reasoning, second.reasoning) || undefined,
    ...(toolCalls.length > 0 && { toolCalls }),
  };
}
