import { describe, expect, it } from 'vitest';
import { idOf, spell, TOKEN_COUNT } from '../../generate/prompt/testing/tiny-tokenizer.ts';
import { parseRequest } from '../../request/parse/parse-request.ts';
import type { GenerateRequest } from '../../request/request.ts';
import type { Step } from '../../request/step.ts';
import { ModelHost } from './model-host.ts';
import { runRequest } from '../testing/run-request.ts';
import { END, ScriptedRunner, scriptedModel } from '../testing/scripted-model.ts';

const [A, B, X] = spell('abx');
const grammar = 'root ::= [ab] "--" [ab] [ab]';
const reply = [A, A, A, [X, B], A];
const thinker = {
  tokenizerConfig: {
    chat_template: '{% for m in messages %}{{ m.content }}<|im_end|>{% endfor %}<|im_start|><think>',
  },
};

async function trace(...[script, fields, overrides]: Parameters<typeof runRequest>) {
  const result = await runRequest(script, { trace: true, ...fields }, overrides);
  return { ...result, steps: result.steps ?? [] };
}

const joined = (steps: Step[]) => steps.map(({ text }) => text).join('');
const readBefore = (steps: Step[], index: number) => {
  const before = joined(steps.slice(0, index));
  return before.slice(before.length - steps[index].readLength);
};

describe('trace', () => {
  it('tells chosen, forced and overruled tokens apart, and counts the passes saved', async () => {
    const { steps, events } = await trace(reply, { grammar });
    expect(steps.map(({ text, origin, readLength }) => [text, origin, readLength])).toEqual([
      ['a', 'chosen', 0],
      ['-', 'forced', 1],
      ['-', 'forced', 2],
      ['b', 'overruled', 3],
      ['a', 'chosen', 4],
    ]);
    expect(steps[1].choice).toBeUndefined();
    expect(steps[3].choice).toMatchObject({ allowedCount: 2, vocabularySize: TOKEN_COUNT + 10 });
    expect(steps[3].choice?.candidates.slice(0, 2)).toMatchObject([
      { text: 'x', allowed: false, probability: 1 },
      { text: 'b', allowed: true },
    ]);
    // "a" is far from the model's favourites.
    expect(steps[3].choice?.candidates.at(-1)).toMatchObject({ text: 'a', allowed: true });
    expect(events.flatMap((event) => (event.type === 'steps' ? event.steps : []))).toEqual(steps);
    expect(events.at(-1)?.stats.passesSaved).toBe(2);
    expect(events.at(-1)?.stats.maskMs).toBeGreaterThan(0);
  });

  it.each<GenerateRequest>([
    { grammar: 'root ::= ([a-z]+ ", ")+ "."', maxTokens: 30 },
    { grammar: 'root ::= "a" [a-z]{9}', triggers: [{ type: 'word', value: 'a' }], maxTokens: 200 },
    { maxTokens: 20 },
  ])('changes neither the output nor the passes of %j', async (fields) => {
    const request = { ...fields, temperature: 1e4, topK: 0, minP: 0, seed: 3 };
    const [plain, traced] = [await runRequest([], request), await trace([], request)];
    expect(plain.steps).toBeUndefined();
    expect(traced).toMatchObject({ text: plain.text, usage: plain.usage, fed: plain.fed });
    expect(traced.steps).toHaveLength(plain.usage.outputTokens);
  });

  it('gives probabilities from before the biases', async () => {
    const { steps } = await trace([[A, B]], { logitBias: { [A]: false }, maxTokens: 1 });
    expect(steps[0]).toMatchObject({ text: 'b', origin: 'chosen', phase: 'free' });
    expect(steps[0].choice?.candidates[0]).toMatchObject({ text: 'a', probability: 1 });
  });

  it('marks steered tokens and the end token', async () => {
    const { steps } = await trace([A, A, A], { grammar: 'root ::= "a"* "."', maxTokens: 3 });
    expect(steps.map(({ origin }) => origin)).toEqual(['chosen', 'chosen', 'steered']);
    expect((await trace([A], {})).steps[1]).toMatchObject({ id: END, special: 'end' });
  });

  it('gives a character to the token that completes it', async () => {
    const { steps } = await trace(spell('🐴é!'), { grammar: 'root ::= [^!]+ [!?]' });
    expect(steps.map(({ text }) => text)).toEqual(['', '', '', '🐴', '', 'é', '!']);
    expect(steps[0].bytes).toEqual([0xf0]);
    expect(steps[6].bytes).toBeUndefined();
    expect(readBefore(steps, 6)).toBe('🐴é');
  });

  it.each([
    { type: 'word', value: 'es<' },
    { type: 'pattern', value: 'y(es<)' },
  ] as const)('finds where the grammar began after the trigger %j', async (trigger) => {
    const { steps } = await trace([X, idOf('yes'), ...spell('<12>')], {
      grammar: 'root ::= "es<" [0-9]+ ">"',
      triggers: [trigger],
    });
    expect(steps.map(({ phase }) => phase).join(' ')).toBe(
      'free free free constrained constrained constrained',
    );
    expect([3, 5].map((index) => readBefore(steps, index))).toEqual(['es<', 'es<12']);
  });

  it('keeps reasoning apart, and a branch can start inside it or after it', async () => {
    const script = [...spell('<think>Hm'), A, A, A];
    const fields = { grammar: 'root ::= [ab]', thinking: true, reasoningBudget: 2 };
    const { steps } = await trace(script, fields, thinker);
    expect(joined(steps.filter(({ phase }) => phase === 'reasoning')).trim()).toBe('Hm</think>');
    expect(steps.at(-1)).toMatchObject({ phase: 'constrained', readLength: 0 });

    const ids = steps.map(({ id }) => id);
    const late = await trace(script, { ...fields, replay: [...ids.slice(0, -1), B] }, thinker);
    expect(late).toMatchObject({ reasoning: 'Hm', text: 'b' });
    expect((await trace(script, { ...fields, replay: [X] }, thinker)).reasoning).toBe('xm');
    await expect(trace(script, { ...fields, replay: [X, X, X] }, thinker)).rejects.toThrow('not allowed');
  });
});

describe('replay', () => {
  it('starts the output with the tokens, and feeds the model only what its cache lacks', async () => {
    const runner = Object.assign(new ScriptedRunner(), { reply });
    const host = new ModelHost(scriptedModel(runner));
    const run = (fields: GenerateRequest) =>
      host.generate(
        parseRequest({ prompt: 'Hi', grammar, temperature: 0, trace: true, ...fields }).request,
        new AbortController().signal,
        () => {},
      );
    expect((await run({})).text).toBe('a--ba');
    runner.batches = [];
    const { text, finishReason, steps } = await run({ replay: spell('a--a') });
    expect({ text, finishReason }).toEqual({ text: 'a--aa', finishReason: 'stop' });
    expect(steps?.map(({ origin }) => origin)).toEqual([...Array(4).fill('replayed'), 'chosen']);
    // The second is read to see whether the grammar has cut the model's word short.
    expect(runner.batches).toEqual([[A], [A]]);
  });

  it.each<[GenerateRequest, string, string]>([
    [{ grammar, replay: spell('a-x') }, 'invalid_request', '"replay[2]" (token 120) is not allowed'],
    [{ grammar, replay: [A, END] }, 'invalid_request', '"replay[1]"'],
    [{ replay: [END, A] }, 'invalid_request', 'after the end'],
    [{ replay: [1e6] }, 'invalid_request', 'replay'],
    [{ replay: [1.5] }, 'invalid_request', 'replay[0]'],
    [{ replay: [A, A], maxTokens: 1 }, 'limit_too_small', '"replay[1]"'],
    [{ grammar: 'root ::= "a" | "bbb"', replay: [B], maxTokens: 2 }, 'limit_too_small', 'no room'],
  ])('refuses %j', async (fields, code, message) => {
    await expect(runRequest([], fields)).rejects.toMatchObject({
      code,
      message: expect.stringContaining(message),
    });
  });
});
