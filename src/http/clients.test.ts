import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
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

it('has the Vercel AI SDK run a tool, and answers from its result', async () => {
  const steps = await streamText({
    model: vercelModel(),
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
