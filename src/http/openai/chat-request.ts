import { aBoolean, oneOf } from '../../request/validate.ts';
import { words } from '../../request/wording.ts';
import { badRequest } from '../route-error.ts';
import type { GenerateRequest } from '../../request/request.ts';
import { readMessages, TEXT_ONLY } from '../request/messages.ts';
import { withOpenEnding } from '../request/open-ending.ts';
import { readLogprobs } from '../request/probabilities.ts';
import { someStrings } from '../request/schemas.ts';
import { readSharedFields } from '../request/shared-fields.ts';
import { readThinking } from '../request/thinking.ts';
import { readTools } from '../request/tools.ts';
import type { RouteRequest } from '../route.ts';

export interface ChatRequest {
  request: GenerateRequest;
  isStream: boolean;
  reasoningFormat: 'auto' | 'deepseek' | 'deepseek-legacy' | 'none';
  /** The request had `functions`, so its client expects `function_call`. */
  isLegacy: boolean;
}

/** The body of `/v1/chat/completions`, which is also that of `/apply-template`. */
export async function readChatRequest(call: RouteRequest): Promise<ChatRequest> {
  const { body } = call;
  body.refuse('audio', TEXT_ONLY);
  if (body.get('modalities', someStrings)?.some((kind) => kind !== 'text')) {
    throw badRequest(words`${body.field('modalities')} is not supported: ${TEXT_ONLY}.`);
  }
  const request = {
    messages: readMessages(body),
    ...(await readSharedFields(call, 'max_tokens', readLogprobs(body), await readTools(call))),
    ...(await readThinking(call, 'enable_thinking')),
  };
  return {
    request: await withOpenEnding(call, request, body.get('add_generation_prompt', aBoolean)),
    isStream: body.get('stream', aBoolean) ?? false,
    reasoningFormat:
      body.get('reasoning_format', oneOf('auto', 'deepseek', 'deepseek-legacy', 'none')) ?? 'auto',
    isLegacy: Boolean(body.get<unknown[]>('functions')?.length),
  };
}
