import { parseExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import { readMessages } from '../request/messages.ts';
import { withOpenEnding } from '../request/open-ending.ts';
import { readThinking } from '../request/thinking.ts';
import type { RouteRequest } from '../route.ts';
import { reply, type Wording } from './reply.ts';
import { readOllamaFields } from './request.ts';
import { readTools } from '../request/tools.ts';

const word: Wording = (content, thinking, calls = []) => ({
  message: {
    role: 'assistant',
    content,
    ...(thinking && { thinking }),
    ...(calls.length > 0 && {
      tool_calls: calls.map((call, index) => ({
        id: call.id,
        // From the text, which has every digit and the order of keys.
        function: { index, name: call.name, arguments: parseExactJson(call.argumentsText) },
      })),
    }),
  },
});

export async function chat(call: RouteRequest): Promise<object> {
  const { body } = call;
  // Ollama's Python client leaves out content that is empty.
  const messages = body.has('messages') ? readMessages(body, { needsContent: false }) : [];
  const request = {
    messages,
    ...readOllamaFields(call, await readTools(call)),
    ...(await readThinking(call, 'think')),
  };
  return reply(call, messages.length === 0 ? undefined : await withOpenEnding(call, request), word);
}
