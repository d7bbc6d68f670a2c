import type { Message } from './message.ts';

/** Tells the model of the schema, at the end of the last message. A mask alone says nothing of what a field means. */
export function showSchema(
  messages: readonly Message[],
  schema: object | boolean | string,
  syntax: 'json' | 'yaml',
): Message[] {
  const text = JSON.stringify(typeof schema === 'string' ? JSON.parse(schema.trim()) : schema);
  const note = `Answer in ${syntax.toUpperCase()} that fits this JSON Schema:\n${text}`;
  return messages.map((message, index) =>
    index === messages.length - 1 ? { ...message, content: `${message.content}\n\n${note}` } : message,
  );
}
