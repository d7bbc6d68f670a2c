import type { Message } from '../../request/message.ts';
import { outlineOf } from './schema-outline.ts';

/** Adds a sound schema to the last message that is no tool's result. A mask alone tells the model nothing of what a field means. */
export function showSchema(
  messages: readonly Message[],
  schema: object | boolean | string,
  syntax: 'json' | 'yaml',
  mayCallTools = false,
): Message[] {
  const outline = outlineOf(typeof schema === 'string' ? JSON.parse(schema.trim()) : schema);
  const lead = `${mayCallTools ? 'If you call no tool, answer' : 'Answer'} in ${syntax.toUpperCase()}`;
  const shape = outline.startsWith('- ') ? 'with these fields' : 'of this form';
  const note = outline ? `${lead} ${shape}:\n${outline}` : `${lead}.`;
  const last = messages.findLastIndex(({ role }) => role === 'user' || role === 'system');
  return messages.map((message, index) =>
    index === last ? { ...message, content: `${message.content}\n\n${note}` } : message,
  );
}
