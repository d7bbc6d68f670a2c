import type { Message } from '../../request/message.ts';

/** Adds to the system message, which takes the place of the template's own and stays cached from request to request. */
export function withSystemText(messages: readonly Message[], text: string): Message[] {
  if (text === '') return [...messages];
  const [first, ...rest] = messages;
  return first.role === 'system'
    ? [{ ...first, content: `${first.content}\n\n${text}` }, ...rest]
    : [{ role: 'system', content: text }, ...messages];
}
