import type { Message } from './message.ts';
import { outlineOf } from './schema-outline.ts';

/** Adds a sound schema to the last message. A mask alone tells the model nothing of what a field means. */
export function showSchema(
  messages: readonly Message[],
  schema: object | boolean | string,
  syntax: 'json' | 'yaml',
): Message[] {
  const outline = outlineOf(typeof schema === 'string' ? JSON.parse(schema.trim()) : schema);
  const lead = `Answer in ${syntax.toUpperCase()}`;
  const shape = outline.startsWith('- ') ? 'with these fields' : 'of this form';
  const note = outline ? `${lead} ${shape}:\n${outline}` : `${lead}.`;
  return messages.map((message, index) =>
    index === messages.length - 1 ? { ...message, content: `${message.content}\n\n${note}` } : message,
  );
}
