import { writeExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import type { Tool } from '../../grammar/frontends/tools/index.ts';
import { writeJson } from '../../grammar/frontends/tools/syntaxes/json.ts';
import type { Json } from '../../grammar/frontends/tools/syntaxes/syntax.ts';
import type { Message } from '../../request/message.ts';

/** Phi-4-mini's template takes the tools as JSON text on the system message. */
const READS_TOOLS_FROM_MESSAGE = /message\[['"]tools['"]\]/;

/** SmolLM3's prints each tool with a filter that our Jinja lacks for objects. Its first ones knew only `xml_tools`. */
export function toolVariablesOf(tools: readonly Tool[], template: string): object {
  if (!template.includes('xml_tools')) return { tools };
  return { xml_tools: tools.map((tool) => writeJson(tool.function as Json)) };
}

/** In OpenAI's shape, which templates are written for. They test for a field's presence, so none is left undefined. */
export function templateMessagesOf(
  messages: readonly Message[],
  template: string,
  tools: readonly Tool[] | undefined,
): object[] {
  const shaped = messages.map(({ role, content, toolCalls, reasoning, toolCallId, name }) => ({
    role,
    content,
    ...(reasoning && { reasoning_content: reasoning }),
    ...(name && { name }),
    ...(toolCallId && { tool_call_id: toolCallId }),
    ...(toolCalls && {
      tool_calls: toolCalls.map(({ id, ...call }) => ({ id, type: 'function', function: call })),
    }),
  }));
  if (!tools || !READS_TOOLS_FROM_MESSAGE.test(template)) return shaped;
  const [first, ...rest] =
    shaped[0].role === 'system' ? shaped : [{ role: 'system', content: '' }, ...shaped];
  return [{ ...first, tools: writeExactJson(tools.map((tool) => tool.function)) }, ...rest];
}

/** For templates with no system role: each system message joins the user message after it. */
export function foldSystemMessages(messages: readonly Message[]): Message[] {
  const folded: Message[] = [];
  messages.forEach((message, index) => {
    const { role, content } = message;
    if ((role === 'user' || role === 'system') && messages[index - 1]?.role === 'system') {
      folded[folded.length - 1].content += `\n${content}`;
    } else {
      folded.push({ ...message, role: role === 'system' ? 'user' : role });
    }
  });
  return folded;
}
