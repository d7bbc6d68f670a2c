import type { Message } from '../../request/message.ts';
import { aBoolean, aString } from '../../request/validate.ts';
import type { GenerateRequest } from '../../request/request.ts';
import { TEXT_ONLY } from '../request/messages.ts';
import { readThinking } from '../request/thinking.ts';
import type { RouteRequest } from '../route.ts';
import { reply, type Wording } from './reply.ts';
import { readOllamaFields } from './request.ts';

const word: Wording = (response, thinking) => ({ response, ...(thinking && { thinking }) });

export async function generate(call: RouteRequest): Promise<object> {
  const { body } = call;
  body.refuse('images', TEXT_ONLY);
  body.refuse('suffix', 'the model only continues a text');
  body.refuse('template', 'Go templates are not run. Write the prompt out, and set "raw"');
  body.refuse('context', 'use /api/chat for a conversation');
  const prompt = body.get('prompt', aString) ?? '';
  const request = { ...readOllamaFields(call), ...(await readPrompt(call, prompt)) };
  return reply(call, prompt === '' ? undefined : request, word);
}

async function readPrompt(call: RouteRequest, prompt: string): Promise<GenerateRequest> {
  const { body } = call;
  if (body.get('raw', aBoolean)) {
    body.refuse('system', 'a "raw" prompt has no template to put it in');
    body.ignore('think', 'a "raw" prompt has no template', false);
    body.standsFor(['completion'], 'prompt');
    return { completion: prompt };
  }
  const system = body.get('system', aString);
  const messages: Message[] = system ? [{ role: 'system', content: system }] : [];
  return {
    messages: [...messages, { role: 'user', content: prompt }],
    ...(await readThinking(call, 'think')),
  };
}
