import { field, invalidRequest, words } from '../../request/wording.ts';
import {
  templateCallId,
  writeCalls,
  writeResult,
  type ToolSetup,
} from '../../grammar/frontends/tools/index.ts';
import type { Message } from '../../request/message.ts';

/** Without this, a small model that may not call again imitates its earlier call. Other wordings it echoes. */
const ANSWER_NOW = 'Tell me the result in plain words.';

/** Gives every call an id that any template takes, and every result the id and the name of its call. */
export function linkResults(messages: readonly Message[]): Message[] {
  let open: { given: string | undefined; id: string; name: string }[] = [];
  return messages.map((message, index) => {
    if (message.toolCalls) {
      open = message.toolCalls.map(({ id, name }, place) => ({
        given: id,
        id: templateCallId(id ?? `call ${place} of message ${index}`),
        name,
      }));
      return { ...message, toolCalls: message.toolCalls.map((call, at) => ({ ...call, id: open[at].id })) };
    }
    if (message.role !== 'tool') return message;

    const { toolCallId, name } = message;
    const call =
      open.find(({ given }) => given !== undefined && given === toolCallId) ??
      open.find((other) => !(toolCallId && other.given) && (!name || other.name === name));
    if (!call && toolCallId && open.length > 0) {
      throw invalidRequest(
        words`${field('messages', index)} answers "${toolCallId}", which is not the id of an open call.`,
      );
    }
    open = open.filter((other) => other !== call);
    const id = call?.id ?? templateCallId(toolCallId ?? `result ${index}`);
    return { ...message, toolCallId: id, name: name ?? call?.name };
  });
}

/** For a template that has a role for results, but writes no calls: they become the assistant's text. */
export function spellOutCalls(messages: readonly Message[], setup: ToolSetup): Message[] {
  return messages.map(({ toolCalls, ...message }) => {
    if (!toolCalls) return message;
    const calls = writeCalls(setup, toolCalls as Parameters<typeof writeCalls>[1]);
    return { ...message, content: message.content ? `${message.content}\n${calls}` : calls };
  });
}

/** For a template that knows no tools: calls become the assistant's text, and results the user's. */
export function spellOutHistory(messages: readonly Message[], setup: ToolSetup): Message[] {
  const spelled: Message[] = [];
  spellOutCalls(messages, setup).forEach(({ role, content, reasoning, name }, index) => {
    const text = role === 'tool' ? writeResult({ name, content }) : content;
    if ((role === 'tool' || role === 'user') && messages[index - 1]?.role === 'tool') {
      // Many templates insist that user and assistant take turns.
      spelled[spelled.length - 1].content += `\n${text}`;
    } else {
      spelled.push({ role: role === 'tool' ? 'user' : role, content: text, reasoning });
    }
  });
  const mayCall = setup.tools.length > 0 && setup.choice !== 'none';
  if (!mayCall && !setup.answer && messages.at(-1)?.role === 'tool')
    spelled[spelled.length - 1].content += `\n\n${ANSWER_NOW}`;
  return spelled;
}
