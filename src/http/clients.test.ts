import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import Anthropic from '@anthropic-ai/sdk';
import { generateText, Output, stepCountIs, streamText, tool } from 'ai';
import { Ollama } from 'ollama';
import OpenAI from 'openai';
import { zodResponseFormat } from 'openai/helpers/zod';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { z } from 'zod';
import { serve, type RunningServer } from '../cli/serve/index.ts';
import { createEngine, type Engine } from '../engine/index.ts';

const model = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const prompt = 'What is the capital of France?';
const messages = [{ role: 'user' as const, content: prompt }];
const City = z.object({ city: z.enum(['Paris', 'Rome']) });

let engine: Engine;
let server: RunningServer;
let openai: OpenAI;

beforeAll(async () => {
  engine = await createEngine({ model, contextSize: 512 });
  server = await serve(engine, { port: 0 });
  openai = new OpenAI({ fetch: engine.fetch, baseURL: 'http://bridle.local/v1', apiKey: 'none' });
});
afterAll(async () => {
  await server?.close();
  await engine?.dispose();
});

it("streams to OpenAI's client with no server", async () => {
  const request = { model, messages, temperature: 0, max_tokens: 4, logprobs: true };
  const { choices, usage } = await openai.chat.completions
    .stream({ ...request, stream_options: { include_usage: true } })
    .finalChatCompletion();
  expect(choices).toMatchObject([{ message: { content: 'The capital of France' }, finish_reason: 'length' }]);
  expect(choices[0].logprobs.content.map(({ token }) => token)).toEqual([
    'The',
    ' capital',
    ' of',
    ' France',
  ]);
  expect(usage.completion_tokens).toBe(4);
});

it("streams to Ollama's client over HTTP, under a grammar", async () => {
  const ollama = new Ollama({ host: server.url });
  const grammar = 'root ::= "It is " ("Rome" | "Paris")';
  let text = '';
  for await (const { message } of await ollama.chat({
    model,
    messages,
    grammar,
    stream: true,
    options: { temperature: 0 },
  }))
    text += message.content;
  expect(text).toBe('It is Paris');
  await expect(ollama.chat({ model, messages, grammar, format: 'json' })).rejects.toMatchObject({
    status_code: 400,
    message: expect.stringContaining('"format"'),
  });
});

it("gives OpenAI's client a parsed answer", async () => {
  const response_format = zodResponseFormat(City, 'city');
  const { choices } = await openai.chat.completions.parse({
    model,
    messages,
    temperature: 0,
    response_format,
  });
  expect(choices[0].message.parsed).toEqual({ city: 'Paris' });
});

it("gives OpenAI's client the input of a custom tool", async () => {
  const format = { type: 'grammar', syntax: 'regex', definition: '[012]\\d:[0-5]\\d' } as const;
  const { output } = await openai.responses.create({
    model,
    input: 'Book a table for 19:30.',
    tools: [{ type: 'custom', name: 'book', description: 'Books a table at a time of day.', format }],
    tool_choice: 'required',
    temperature: 0,
  });
  expect(output).toMatchObject([{ type: 'custom_tool_call', name: 'book', input: '19:30' }]);
});

it("streams to Anthropic's client over HTTP", async () => {
  const client = new Anthropic({ baseURL: server.url, apiKey: 'none' });
  const request = { model, messages, max_tokens: 10, temperature: 0, stop_sequences: ['.'] };
  expect(await client.messages.stream(request).finalMessage()).toMatchObject({
    content: [{ text: 'The capital of France is Paris' }],
    stop_reason: 'stop_sequence',
  });
});

it("describes the weights to Ollama's client", async () => {
  const { models } = await new Ollama({ host: server.url }).list();
  expect(models[0].details).toMatchObject({ family: 'llama', parameter_size: '134.52M' });
});

function vercelModel() {
  return createOpenAICompatible({
    name: 'bridle',
    baseURL: `${server.url}/v1`,
    supportsStructuredOutputs: true,
  })(model);
}

it('gives the Vercel AI SDK an object', async () => {
  const { output } = await generateText({
    model: vercelModel(),
    prompt,
    temperature: 0,
    output: Output.object({ schema: City }),
  });
  expect(output).toEqual({ city: 'Paris' });
});

const responsesModel = () => createOpenAI({ baseURL: `${server.url}/v1`, apiKey: 'none' })(model);

it.each([
  ['chat', vercelModel],
  ['Responses', responsesModel],
])('has the Vercel AI SDK run a tool through %s, and answers from its result', async (_, modelOf) => {
  const steps = await streamText({
    model: modelOf(),
    prompt: 'Weather in Rome?',
    temperature: 0,
    tools: { weather: tool({ inputSchema: City, execute: async () => 'sunny' }) },
    prepareStep: ({ stepNumber }) => ({ toolChoice: stepNumber === 0 ? 'required' : 'none' }),
    stopWhen: stepCountIs(2),
    maxOutputTokens: 24,
  }).steps;
  expect(steps[0]).toMatchObject({
    finishReason: 'tool-calls',
    toolResults: [{ toolName: 'weather', input: { city: 'Rome' }, output: 'sunny' }],
  });
  expect(steps[1].text).toContain('sunny');
});
