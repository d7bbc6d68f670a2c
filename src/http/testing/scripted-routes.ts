import { vi } from 'vitest';
import { spell } from '../../generate/prompt/testing/tiny-tokenizer.ts';
import { engineOn } from '../../engine/testing/engine-on.ts';
import { ModelHost } from '../../engine/host/model-host.ts';
import { ScriptedRunner, scriptedModel } from '../../engine/testing/scripted-model.ts';

export const HI = [{ role: 'user', content: 'Hi' }];
/** A raw prompt after which the scripted model starts its reply. */
export const PROMPT = 'Hi<|im_start|>';
export const TEMPLATE =
  '{% for m in messages %}{{ m.role }}:{{ m.content }}<|im_end|>{% endfor %}{% if add_generation_prompt %}<|im_start|>{% endif %}';

export const THINKING_TEMPLATE = `{# </think> #}${TEMPLATE}`;

export const WEATHER = {
  type: 'function',
  function: {
    name: 'weather',
    parameters: { type: 'object', properties: { city: { enum: ['Oslo', 'Rome'] } }, required: ['city'] },
  },
};

/** The real engine and routes, on a model that wants to write `reply`. */
export function scriptedRoutes(
  reply: string | ScriptedRunner['reply'] = 'abc',
  template: string | object[] = TEMPLATE,
) {
  const runner = new ScriptedRunner();
  runner.contextSize = 4096;
  runner.reply = typeof reply === 'string' ? spell(reply) : reply;
  const host = new ModelHost(
    scriptedModel(runner, { tokenizerConfig: { eos_token: '</s>', chat_template: template } }),
  );
  const generate = vi.spyOn(host, 'generate');
  const engine = engineOn(host);

  const send = (path: string, body?: unknown, signal?: AbortSignal) =>
    engine.fetch(`http://bridle.local${path}`, {
      signal,
      ...(body !== undefined && {
        method: 'POST',
        body: typeof body === 'string' ? body : JSON.stringify(body),
      }),
    });

  return {
    runner,
    engine,
    send,
    json: async (path: string, body?: unknown) => (await send(path, body)).json(),
    chunks: async (path: string, body: object) => chunksOf(await send(path, { ...body, stream: true })),
    /** What the engine was last asked. */
    lastRequest: () => generate.mock.lastCall?.[0],
  };
}

/** Of server-sent events or of JSON lines. */
export async function chunksOf(response: Response) {
  const lines = (await response.text()).split('\n').filter(Boolean);
  return lines
    .filter((line) => !line.startsWith('event: '))
    .map((line) => line.replace(/^data: /, ''))
    .map((data) => (data === '[DONE]' ? data : JSON.parse(data)));
}
