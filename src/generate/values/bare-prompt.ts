import type { ParsedRequest } from '../../request/parse/parse-request.ts';
import type { ChatFormat } from '../prompt/chat-format.ts';
import { renderConversation } from '../prompt/prompt.ts';

/** The prompt with nothing of the schema or the tools' parameters. Undefined if `prompt` has no more than that. */
export function barePromptOf(
  request: ParsedRequest,
  format: ChatFormat,
  prompt: readonly number[],
): number[] | undefined {
  if (request.completion) return undefined;
  const parameters = { type: 'object', properties: {} };
  const tools = request.tools.tools.map((tool) => ({ ...tool, function: { ...tool.function, parameters } }));
  // With no room for notes, only the answer's notation and the tools' names are told.
  const { text } = renderConversation({ ...request, tools: { ...request.tools, tools } }, format, 0);
  const tokens = format.tokensOf(text);
  return tokens.length < prompt.length ? tokens : undefined;
}
