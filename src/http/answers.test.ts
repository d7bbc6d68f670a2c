import OpenAI from 'openai';
import { expect, it } from 'vitest';
import { HI, PROMPT, scriptedRoutes } from './testing/scripted-routes.ts';

it('gives `n` answers with seeds of their own, streamed or not, and counts the prompt once', async () => {
  const { engine } = scriptedRoutes('');
  const { completions } = new OpenAI({
    fetch: engine.fetch,
    baseURL: 'http://bridle.local/v1',
    apiKey: 'none',
  }).chat;
  const request = { model: 'any', messages: HI, n: 3, seed: 1, regex: '[a-z]{6}' };
  const whole = await completions.create(request);
  const streamed = await completions
    .stream({ ...request, stream_options: { include_usage: true } })
    .finalChatCompletion();
  const textsOf = ({ choices }) => choices.map(({ message }) => message.content);
  expect(new Set(textsOf(whole)).size).toBe(3);
  expect(textsOf(streamed)).toEqual(textsOf(whole));
  expect(whole.choices).toMatchObject(
    [0, 1, 2].map((index) => ({ index, finish_reason: 'stop', overruled: expect.any(Array) })),
  );
  for (const { usage } of [whole, streamed]) expect(usage.prompt_tokens).toBe(9);
  expect(whole.usage.completion_tokens).toBeGreaterThan(6);
});

it('reads a prompt once for all its answers, though another request is waiting', async () => {
  const { json, runner } = scriptedRoutes();
  let other;
  runner.duringPass = () => void (other ??= json('/completion', { prompt: `Other${PROMPT}` }));
  const prompts = ['Shared start 1', 'Shared start 2'].map((text) => text + PROMPT);
  const answers = await json('/completion', { prompt: prompts, n_cmpl: 2 });
  await other;
  expect(answers).toMatchObject(
    [0, 0, 1, 1].map((which, index) => ({ index, prompt: prompts[which], content: 'abc' })),
  );
  expect(answers.map(({ timings }) => timings.prompt_n)).toEqual([17, 1, 4, 1]);
});

it.each([true, false])('drops the other answers when one fails, with stream %s', async (stream) => {
  const { send, runner } = scriptedRoutes();
  const reply = await send('/v1/completions', { prompt: ['a'.repeat(5000), PROMPT, PROMPT, PROMPT], stream });
  expect(reply.status).toBe(400);
  await send('/completion', { prompt: PROMPT });
  expect(runner.batches.length).toBeLessThan(8);
});
