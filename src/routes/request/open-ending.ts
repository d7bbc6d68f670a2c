import { ChatTemplate } from '../../chat/chat-template.ts';
import type { Message } from '../../chat/message.ts';
import { invalidRequest } from '../../errors/check-fields.ts';
import { parseRequest } from '../../generate/parse-request.ts';
import type { GenerateRequest } from '../../generate/request.ts';
import type { ModelText } from '../../host/host.ts';
import type { Call } from '../route.ts';

/**
 * The engine ends a conversation by opening a new reply. One that ends otherwise, in an assistant message to
 * continue or with no reply opened, is written out here as a raw prompt.
 */
export async function withOpenEnding(
  { body, model: { text } }: Call,
  request: GenerateRequest,
  opensReply = true,
): Promise<GenerateRequest> {
  const { messages = [], thinking = false, ...rest } = request;
  const last = messages.at(-1);
  if (!last || (opensReply && last.role !== 'assistant')) return request;
  // Some clients add an empty message for the reply to go in.
  if (opensReply && !last.content && !last.toolCalls) return { ...request, messages: messages.slice(0, -1) };

  const subject = opensReply ? 'A final assistant message' : '"add_generation_prompt": false';
  if (request.tools || request.schema !== undefined || request.format || last.toolCalls) {
    throw invalidRequest(
      `${subject} cannot be used with tools or a schema, which shape a reply from its start.`,
    );
  }
  if (opensReply && messages.at(-2)?.role === 'assistant') {
    throw invalidRequest('"messages" must not end with two assistant messages.');
  }
  await checkIsPlain(text, messages, subject);
  if (!opensReply) return { ...rest, completion: await renderUnopened(text, messages, thinking) };
  if (last.reasoning)
    body.warn('The reasoning of the final assistant message was ignored: only its text is continued.');
  const earlier = parseRequest({ messages: messages.slice(0, -1) }).request;
  return { ...rest, completion: (await text.applyTemplate(earlier)) + last.content };
}

/** In a raw prompt a control token's spelling is that token, so a message could pose as the template. */
async function checkIsPlain(text: ModelText, messages: readonly Message[], subject: string): Promise<void> {
  for (const [index, message] of messages.entries()) {
    const written = JSON.stringify(message);
    const [parsed, plain] = await Promise.all(
      [true, false].map((parseSpecial) => text.tokenize(written, { parseSpecial })),
    );
    if (parsed.join() !== plain.join()) {
      throw invalidRequest(
        `${subject} cannot be used here, because "messages[${index}]" spells a control token.`,
      );
    }
  }
}

async function renderUnopened(
  text: ModelText,
  messages: readonly Message[],
  thinking: boolean,
): Promise<string> {
  if (messages.some(({ role, toolCalls }) => role === 'tool' || toolCalls)) {
    throw invalidRequest(
      '"add_generation_prompt": false cannot be used with calls of tools or their results.',
    );
  }
  const { chatTemplate, bosToken, eosToken } = await text.properties();
  const source = `{% set add_generation_prompt = false %}\n${chatTemplate}`;
  return new ChatTemplate(source, { bos_token: bosToken, eos_token: eosToken }).render(messages, thinking)
    .text;
}
