import * as v from 'valibot';
import type { BatchPlan } from '../../../engine/batch/plan.ts';
import type { GenerateRequest, GenerateResult } from '../../../engine/index.ts';
import { showSchema } from '../../../generate/prompt/show-schema.ts';
import { EngineError } from '../../../request/engine-error.ts';
import { parseRequest } from '../../../request/parse/parse-request.ts';
import { usageFailure } from '../../command/failure.ts';
import type { Terminal } from '../../command/terminal.ts';
import type { AnswerSource } from '../answer-source.ts';
import type { ServerKind } from '../options.ts';
import { Connection } from './connection.ts';
import { choiceConstraint, serverConstraint } from './constraint.ts';
import { wireSettings } from './settings.ts';

const aModelList = v.object({ data: v.array(v.object({ id: v.string(), owned_by: v.nullish(v.string()) })) });
const aMessage = v.object({ content: v.nullish(v.string(), '') });
const anEnding = v.nullish(v.string(), 'stop');
const anOllamaReply = v.object({
  message: aMessage,
  done: v.optional(v.literal(true)),
  done_reason: anEnding,
});
const anOpenAiReply = v.object({
  choices: v.tuple([v.object({ message: aMessage, finish_reason: anEnding })]),
});

interface ServerOptions {
  server: string;
  serverKind?: ServerKind;
  ctxSize?: number;
}

/** Has a server answer the rows. `model` is its name for the model. */
export async function serverSource(
  model: string,
  options: ServerOptions,
  plan: BatchPlan,
  { stderr }: Terminal,
): Promise<AnswerSource> {
  if (plan.shape.hasQuotes)
    throw usageFailure('A server cannot enforce "x-quote". Leave out one of the two.');
  const connection = new Connection(options.server, process.env.BRIDLE_SERVER_KEY?.trim());
  const models = v.safeParse(aModelList, await connection.get('/v1/models'));
  const served = models.success ? models.output.data : [];
  const kind = options.serverKind ?? (await kindOf(connection, served[0]?.owned_by));
  if (options.ctxSize && kind !== 'ollama')
    throw usageFailure('This server sets its own context. Leave out --ctx-size.');

  const { sampleRequest, choices } = plan;
  const { constraint: asked, sampler, thinking } = parseRequest(sampleRequest).request;
  const constraint = choices ? choiceConstraint(choices, kind) : serverConstraint(asked, kind);
  const { spec } = constraint;
  const given = wireSettings(sampleRequest, kind);
  const temperature = choices && Object.keys(given).length === 0 ? 0 : sampler.temperature;
  const settings = { temperature, ...given };

  async function ask({ messages = [], signal }: GenerateRequest): Promise<[text: string, ending: string]> {
    const shown = spec?.kind === 'schema' ? showSchema(messages, spec.source, spec.options) : messages;
    const body = { model, messages: shown, stream: false, ...constraint.fields };
    if (kind === 'ollama') {
      // Left to itself, Ollama drops part of a prompt that is too long, and says nothing.
      const own = {
        options: { ...settings, num_ctx: options.ctxSize || undefined },
        think: thinking,
        truncate: false,
        shift: false,
      };
      const reply = read(anOllamaReply, await connection.post('/api/chat', { ...body, ...own }, signal));
      return [reply.message.content, reply.done_reason];
    }
    const own = kind !== 'openai' && { chat_template_kwargs: { enable_thinking: thinking } };
    const reply = await connection.post('/v1/chat/completions', { ...body, ...settings, ...own }, signal);
    const [{ message, finish_reason }] = read(anOpenAiReply, reply).choices;
    return [message.content, finish_reason];
  }

  async function generate(request: GenerateRequest): Promise<GenerateResult> {
    const [text, ending] = await ask(request);
    if (ending !== 'stop' && ending !== 'length') {
      throw new EngineError('inference_failed', `The server ended its reply for the reason "${ending}".`);
    }
    const usage = { promptTokens: 0, outputTokens: 0, forwardPasses: 0 };
    const value = ending === 'stop' ? constraint.read(text) : undefined;
    return { text, value, finishReason: ending, overruled: [], warnings: [], usage };
  }

  async function choose(request: GenerateRequest): Promise<{ choice: string }> {
    const { value } = await generate(request);
    if (typeof value === 'string') return { choice: value };
    throw new EngineError('limit_too_small', "The server's reply was cut off before it made a choice.");
  }

  return {
    // llama-server answers with the model that it has, whatever name it is given.
    identity: ['server', model, kind === 'llama.cpp' && served.length === 1 && served[0].id],
    async open() {
      stderr.write(`Sending the rows to ${connection.base}, a server of the kind ${kind}.\n`);
      return { generate, choose };
    },
    close: async () => {},
  };
}

async function kindOf(connection: Connection, owner: string | null | undefined): Promise<ServerKind> {
  if (owner === 'vllm') return 'vllm';
  if (owner === 'llamacpp' || v.is(v.object({ total_slots: v.number() }), await connection.get('/props'))) {
    return 'llama.cpp';
  }
  return v.is(v.object({ version: v.string() }), await connection.get('/api/version')) ? 'ollama' : 'openai';
}

function read<Reply>(schema: v.GenericSchema<unknown, Reply>, body: unknown): Reply {
  const reply = v.safeParse(schema, body);
  if (reply.success) return reply.output;
  throw new EngineError('inference_failed', "The server's reply holds no answer. Check the address.");
}
