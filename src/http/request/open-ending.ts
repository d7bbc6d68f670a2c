import { ChatTemplate } from '../../generate/prompt/chat-template.ts';
import { writeExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import type { Message } from '../../request/message.ts';
import { field, words } from '../../request/wording.ts';
import { badRequest } from '../route-error.ts';
import type { GenerateRequest } from '../../request/request.ts';
import type { Engine } from '../../engine/engine.ts';
import type { RouteRequest } from '../route.ts';

const UNOPENED = words`${field('add_generation_prompt')}: false`;

/** The engine opens a reply, or continues one. A conversation that does neither is written out here as a raw prompt. */
export async function withOpenEnding(
  { body, engine }: RouteRequest,
  request: GenerateRequest,
  opensReply = true,
): Promise<GenerateRequest> {
  const { messages = [], thinking = false, ...rest } = request;
  const last = messages.at(-1);
  if (!last) return request;
  if (opensReply) {
    if (last.role !== 'assistant' || !last.reasoning) return request;
    body.warn('The reasoning of the final assistant message was ignored: only its text is continued.');
    return { ...request, messages: messages.with(-1, { ...last, reasoning: undefined }) };
  }
  if (request.tools || request.schema !== undefined || request.format) {
    throw badRequest(
      words`${UNOPENED} cannot be used with tools or a schema, which shape a reply from its start.`,
    );
  }
  body.standsFor(['text'], 'messages');
  body.standsFor(['completion'], 'messages');
  await checkIsPlain(engine, messages);
  return { ...rest, completion: await renderUnopened(engine, messages, thinking) };
}

/** In a raw prompt a control token's spelling is that token, so a message could pose as the template. */
async function checkIsPlain(engine: Engine, messages: readonly Message[]): Promise<void> {
  for (const [index, message] of messages.entries()) {
    const written = writeExactJson(message);
    const [parsed, plain] = await Promise.all(
      [true, false].map((parseSpecial) => engine.tokenize(written, { parseSpecial })),
    );
    if (parsed.join() !== plain.join()) {
      throw badRequest(
        words`${UNOPENED} cannot be used here, because "messages[${index}]" spells a control token.`,
      );
    }
  }
}

async function renderUnopened(
  engine: Engine,
  messages: readonly Message[],
  thinking: boolean,
): Promise<string> {
  if (messages.some(({ role, toolCalls }) => role === 'tool' || toolCalls)) {
    throw badRequest(words`${UNOPENED} cannot be used with calls of tools or their results.`);
  }
  const { chatTemplate, bosToken, eosToken } = await engine.properties();
  const source = `{% set add_generation_prompt = false %}\n${chatTemplate}`;
  return new ChatTemplate(source, { bos_token: bosToken, eos_token: eosToken }).render(messages, thinking)
    .text;
}
