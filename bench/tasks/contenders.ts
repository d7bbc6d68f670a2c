import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { createEngine } from '../../src/engine/index.ts';
import type { Options } from './options.ts';
import type { Row, Scorer } from './scorer.ts';

const CONTEXT_SIZE = 4096;
const CHAT_PATH = '/v1/chat/completions';

export interface Reply {
  /** What the scorer takes. Absent if the reply held no value or call. */
  answer?: unknown;
  /** Why it held none. */
  fault?: string;
  confidence?: number;
}

export interface Contender {
  ask(row: Row): Promise<Reply>;
  close(): Promise<void>;
}

type Open = (model: string, scorer: Scorer, options: Options) => Promise<Contender>;

export const openContender: Record<Options['contenders'][number], Open> = {
  async bridle(model, scorer, { threads }) {
    const engine = await createEngine({ model, threads, contextSize: CONTEXT_SIZE });
    return { ask: (row) => askRoute(engine.fetch, CHAT_PATH, row, scorer), close: () => engine.dispose() };
  },

  async choose(model, _scorer, { threads }) {
    const engine = await createEngine({ model, threads, contextSize: CONTEXT_SIZE });
    return {
      async ask({ prompt, schema }) {
        const [[key, { enum: labels, oneOf = [] }]] = Object.entries(schema?.properties ?? {});
        const choices = labels ?? Object.fromEntries(oneOf.map((one) => [one.const, one.description]));
        const { choice, probabilities } = await engine.choose({ prompt, choices });
        return { answer: { [key]: choice }, confidence: probabilities[choice] };
      },
      close: () => engine.dispose(),
    };
  },

  async 'llama-server'(model, scorer, { threads, llamaServer }) {
    const port = await freePort();
    const flags = { model, host: '127.0.0.1', port, 'ctx-size': CONTEXT_SIZE, parallel: 1, threads };
    const args = Object.entries(flags).flatMap(([flag, value]) => (value ? [`--${flag}`, `${value}`] : []));
    const server = spawn(llamaServer, [...args, '--jinja'], { stdio: 'ignore' });
    await once(server, 'spawn').catch((cause: unknown) => {
      const advice = 'Name it with --llama-server, or leave it out of --contenders.';
      throw new Error(`${llamaServer} could not be started. ${advice}`, { cause });
    });
    process.once('exit', () => server.kill());
    const origin = `http://127.0.0.1:${port}`;
    while (!(await fetch(`${origin}/health`).catch(() => undefined))?.ok) {
      if ((server.exitCode ?? server.signalCode) !== null)
        throw new Error(`${llamaServer} could not load ${model}.`);
      await setTimeout(250);
    }
    return {
      ask: (row) => askRoute(fetch, origin + CHAT_PATH, row, scorer),
      close: async () => void server.kill(),
    };
  },
};

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}

interface ChatReply {
  choices: {
    message: { content: string; tool_calls?: { function: { name: string; arguments: string } }[] };
  }[];
}

async function askRoute(send: typeof fetch, url: string, row: Row, scorer: Scorer): Promise<Reply> {
  const headers = { 'Content-Type': 'application/json' };
  const response = await send(url, { method: 'POST', headers, body: JSON.stringify(scorer.requestFor(row)) });
  if (!response.ok) return { fault: await response.text() };
  const { message } = ((await response.json()) as ChatReply).choices[0];
  const call = message.tool_calls?.[0]?.function;
  if (row.tools && !call) return { fault: `No call: ${message.content}` };
  const json = call?.arguments ?? message.content;
  try {
    const value: unknown = JSON.parse(json);
    return { answer: call ? { name: call.name, arguments: value } : value };
  } catch {
    return { fault: `Not JSON: ${json}` };
  }
}
