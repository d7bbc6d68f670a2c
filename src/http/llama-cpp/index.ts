import { readChatRequest } from '../openai/chat-request.ts';
import { withDefaults } from '../reply/generate.ts';
import type { RouteRequest, Routes } from '../route.ts';
import { completion } from './completion.ts';
import { settingsOf } from './settings.ts';
import { detokenize, tokenize } from './tokens.ts';

export const llamaCppRoutes: Routes = {
  'POST /completion': completion,
  'POST /completions': completion,
  'POST /apply-template': applyTemplate,
  'POST /tokenize': tokenize,
  'POST /detokenize': detokenize,
  'GET /props': props,
  'GET /health': health,
  'GET /v1/health': health,
};

async function applyTemplate(call: RouteRequest): Promise<object> {
  const chat = await readChatRequest(call);
  call.body.skip('stream_options', 'n');
  return { prompt: await call.engine.applyTemplate(withDefaults(chat.request, call.defaults)) };
}

async function props({ engine, defaults, modelNames }: RouteRequest): Promise<object> {
  const { chatTemplate, toolTemplate, bosToken, eosToken } = await engine.properties();
  return {
    default_generation_settings: { params: settingsOf(defaults), n_ctx: engine.model.contextSize },
    total_slots: 1,
    model_path: engine.model.id,
    model_alias: modelNames[0],
    modalities: { vision: false, audio: false },
    chat_template: chatTemplate,
    chat_template_tool_use: toolTemplate,
    // What a template lacks of these is written into its messages.
    chat_template_caps: {
      supports_tools: true,
      supports_tool_calls: true,
      supports_parallel_tool_calls: true,
      supports_system_role: true,
    },
    bos_token: bosToken,
    eos_token: eosToken,
    build_info: 'bridle',
  };
}

function health(): object {
  return { status: 'ok' };
}
