import { expect, it } from 'vitest';
import { idOf, spell, TOKEN_COUNT } from '../generate/prompt/testing/tiny-tokenizer.ts';
import type { Pass } from '../model/runner.ts';
import { Sequence } from '../model/sequence.ts';
import { ModelHost } from './host/model-host.ts';
import { engineOn } from './testing/engine-on.ts';
import { fakeWorker } from './testing/fake-worker.ts';
import { ScriptedRunner, scriptedModel } from './testing/scripted-model.ts';
import { openWorkerHost } from './worker/worker-host.ts';

/** A model whose answer is each of these labels with the given chance. */
function believing(
  chances: Record<string, number>,
  {
    duringPass = () => {},
    key = 'answer',
    ...model
  }: { duringPass?: () => void; key?: string; weights?: object } = {},
) {
  const replies = Object.entries(chances).map(
    ([label, chance]) => [spell(`{"${key}": ${JSON.stringify(label)}}`), chance] as const,
  );
  const read: number[] = [];
  let cache: number[] = [];
  const run = async ({ tokens, position, logitRows }: Pass) => {
    duringPass();
    cache = [...cache.slice(0, position), ...tokens];
    read.push(...tokens);
    const weights = new Float32Array(logitRows * TOKEN_COUNT).fill(1e-12);
    for (let row = 0; row < logitRows; row++) {
      const written = cache.slice(
        cache.indexOf(idOf('<|im_start|>')) + 1,
        cache.length - logitRows + row + 1,
      );
      for (const [reply, chance] of replies)
        if (written.every((id, at) => reply[at] === id))
          weights[row * TOKEN_COUNT + reply[written.length]] += chance;
    }
    return weights.map(Math.log);
  };
  const runner = { batchSize: 64, isAppendOnly: false, run, dispose: async () => {} };
  const sequence = new Sequence(runner, { logitCount: TOKEN_COUNT, contextSize: 512 });
  const host = new ModelHost(scriptedModel(new ScriptedRunner(), { sequence, ...model }));
  return { host, engine: engineOn(host), textRead: () => String.fromCharCode(...read) };
}

const near = (chances: Record<string, number>) =>
  Object.fromEntries(Object.entries(chances).map(([label, chance]) => [label, expect.closeTo(chance, 4)]));

it.each([
  [{ billing: 0.3, billing_dispute: 0.7 }, 'billing_dispute'],
  [{ billing: 0.7, billing_dispute: 0.3 }, 'billing'],
  [{ ab: 0.3, ac: 0.3, b: 0.4 }, 'b'],
  [{ 'a"': 0.2, 'a"}': 0.1, 'é\n': 0.3, ['__proto__']: 0.4 }, '__proto__'],
  [{ only: 1 }, 'only'],
])('weighs the whole labels of %j', async (chances, choice) => {
  const result = await believing(chances).engine.choose({ prompt: 'Hi', choices: Object.keys(chances) });
  expect(result.choice).toBe(choice);
  expect(result.probabilities).toEqual(near(chances));
});

it('shares out what the model gives to other answers', async () => {
  const { engine } = believing({ a: 0.1, b: 0.3, other: 0.6 });
  const { probabilities, logprobs } = await engine.choose({ prompt: 'Hi', choices: ['a', 'b'] });
  expect(logprobs).toEqual(near({ a: Math.log(0.1), b: Math.log(0.3) }));
  expect(probabilities).toEqual(near({ a: 0.25, b: 0.75 }));
});

it('does not favour a label for being easy to finish', async () => {
  // Raw, "b" has five times the probability of "ab", though the model is far likelier to start with "a".
  const { engine } = believing({ ab: 0.02, another: 0.88, b: 0.1 });
  expect((await engine.choose({ prompt: 'Hi', choices: ['ab', 'b'] })).choice).toBe('ab');
});

it("reads a prompt once, and the labels' descriptions once for all prompts", async () => {
  const { engine, textRead } = believing({ post: 0.4, login: 0.6 });
  const choices = { post: 'parcels', login: 'passwords' };
  for (const prompt of ['First', 'Second']) await engine.choose({ prompt, choices });
  expect(textRead().match(/parcels|passwords|First|Second/g)).toEqual([
    'parcels',
    'passwords',
    'First',
    'Second',
  ]);
});

const CODES = { Q1: 'parcels', Q2: 'sign-in' };

it('scores what codes stand for, lists none of them, and finds its own leaning once', async () => {
  const { engine, textRead } = believing({ parcels: 0.1, 'sign-in': 0.9 }, { key: 'category' });
  await engine.choose({ prompt: 'First', choices: CODES });
  const { choice, logprobs } = await engine.choose({ prompt: 'Second', choices: CODES });
  expect([choice, logprobs]).toEqual(['Q2', near({ Q1: Math.log(0.1), Q2: Math.log(0.9) })]);
  expect(textRead().match(/Q\d|N\/A|First|Second/g)).toEqual(['N/A', 'First', 'Second']);
});

it('gives a description none of the probability of one that it starts', async () => {
  const { engine } = believing({ bill: 0.2, 'bill dispute': 0.8 }, { key: 'category' });
  const { choice } = await engine.choose({ prompt: 'Hi', choices: { A: 'bill', B: 'bill dispute' } });
  expect(choice).toBe('B');
});

it('lets a larger model look codes up', async () => {
  const { engine } = believing({ Q1: 0.8, Q2: 0.2 }, { weights: { count: 7e9 } });
  const { probabilities } = await engine.choose({ prompt: 'Hi', choices: CODES });
  expect(probabilities).toEqual(near({ Q1: 0.8, Q2: 0.2 }));
  const schema = { enum: ['Q1', 'Q2'], description: 'Q1 = parcels, Q2 = sign-in' };
  expect(await engine.applyTemplate({ prompt: 'Hi', schema })).toContain('Q1 = parcels');
  expect(await believing({}).engine.applyTemplate({ prompt: 'Hi', schema })).not.toContain('Q1');
});

it('scores labels that are too many to show', async () => {
  const choices = Array.from({ length: 200 }, (_, index) => `label ${index}`);
  const { choice } = await believing({ 'label 123': 1 }).engine.choose({ prompt: 'Hi', choices });
  expect(choice).toBe('label 123');
});

it('draws the choice when it has a seed', async () => {
  const { engine } = believing({ a: 0.45, b: 0.55 });
  const drawn = new Set<string>();
  for (let seed = 0; seed < 12; seed++)
    drawn.add((await engine.choose({ prompt: 'Hi', choices: ['a', 'b'], seed })).choice);
  expect(drawn).toEqual(new Set(['a', 'b']));
});

it('runs in a worker, where it can be aborted', async () => {
  const controller = new AbortController();
  const { host } = believing({ a: 0.2, b: 0.8 }, { duringPass: () => controller.abort(new Error('Enough')) });
  const engine = engineOn(
    await openWorkerHost(
      fakeWorker(async () => host),
      {},
    ),
  );
  const request = { messages: [{ role: 'user', content: 'Hi' }], choices: ['a', 'b'] } as const;
  await expect(engine.choose({ ...request, signal: controller.signal })).rejects.toThrow('Enough');
  expect((await engine.choose(request)).probabilities).toEqual(near({ a: 0.2, b: 0.8 }));
  await engine.dispose();
  await expect(engine.choose(request)).rejects.toMatchObject({ code: 'disposed' });
});

it.each([
  [{ choices: undefined }, '"choices" is missing'],
  [{ choices: [] }, 'at least one label'],
  [{ choices: 'a,b' }, 'an array of labels'],
  [{ choices: new Set(['a']) }, 'an array of labels'],
  [{ choices: ['a', ''] }, '"choices[1]" must be a non-empty string'],
  [{ choices: ['a', 'b', 'a'] }, '"choices[2]" repeats'],
  [{ choices: { a: 1 } }, '"choices.a" must be a string'],
  [{ choices: Array.from({ length: 1001 }, (_, index) => `${index}`) }, 'limit of 1,000 labels'],
  [{ schema: {} }, 'Unknown field "schema"'],
  [{ prompt: undefined }, 'needs "prompt" or "messages"'],
  [{ prompt: 'a'.repeat(600) }, 'no room'],
  [
    {
      prompt: undefined,
      messages: [
        { role: 'user', content: 'a' },
        { role: 'assistant', content: 'b' },
      ],
    },
    'must not end',
  ],
])('refuses request %#', async (fields, message) => {
  const request = { prompt: 'Hi', choices: ['a'], ...fields };
  await expect(believing({}).engine.choose(request as never)).rejects.toThrow(message);
});
