import { describe, expect, it, vi } from 'vitest';
import { idOf, spell, tinyTokenizerJson } from '../../generate/prompt/testing/tiny-tokenizer.ts';
import { parseRequest } from '../../request/parse/parse-request.ts';
import { ModelHost } from './model-host.ts';
import { runRequest as run } from '../testing/run-request.ts';
import { END, ScriptedRunner, scriptedModel } from '../testing/scripted-model.ts';

const [BOS, START, TOOL] = ['<s>', '<|im_start|>', '<|tool|>'].map(idOf);
const [A, B, C] = spell('abc');

describe('a raw completion', () => {
  const withBos = {
    tokenizerJson: tinyTokenizerJson({ addsBos: true }),
    tokenizerConfig: { bos_token: '<s>' },
  };

  it.each([
    ['a<|im_start|>', [BOS, A, START]],
    ['<s>a', [BOS, A]],
    [
      [A, 'b'],
      [A, B],
    ],
  ])('%j has no template and at most one BOS', async (completion, fed) => {
    expect((await run([], { completion, maxTokens: 1 }, withBos)).fed).toEqual(fed);
  });

  it.each([[''], [[9999]]])('%j is refused', async (completion) => {
    await expect(run([], { completion })).rejects.toMatchObject({ code: 'invalid_request' });
  });
});

describe('a lazy constraint', () => {
  const lazy = {
    grammar: 'root ::= "<n>" [0-9]+ "</n>"',
    triggers: [{ type: 'word', value: '<n>' }],
  } as const;

  it.each([
    ['No number', {}, 'No number', 'stop'],
    ['It is <n>4</x> and more', {}, 'It is <n>4</n>', 'stop'],
    ['<n>1234567890123', { maxTokens: 9 }, '<n>12</n>', 'length'],
    ['a<n>12</n>', { maxTokens: 5 }, 'a<n>1', 'length'],
    ['a<n>12</n>', { stop: '2' }, 'a<n>1', 'length'],
    ['ab<n>12</n>', { stop: 'b<n>1' }, 'a', 'stop'],
  ])('turns %j with %j into %j', async (wanted, fields, text, finishReason) => {
    expect(await run(spell(wanted), { ...lazy, ...fields })).toMatchObject({ text, finishReason });
  });

  it.each([lazy, {}])('lets preserved tokens through, as does free output', async (fields) => {
    expect((await run([[TOOL, A]], fields)).text).toBe('a');
    expect((await run([[TOOL, A]], { ...fields, preservedTokens: ['<|tool|>'] })).text).toBe('<|tool|>');
  });
});

describe('probabilities', () => {
  const fields = { grammar: 'root ::= "b" "c"', nProbs: 2 };
  const reply = [[A, B], C];

  it("are the model's own, for forced tokens too", async () => {
    const { tokens, events } = await run(reply, fields);
    expect(tokens).toMatchObject([
      { id: B, text: 'b', bytes: [B], logprob: -100, top: [{ id: A, logprob: 0 }, { id: B }] },
      { id: C, logprob: 0 },
    ]);
    expect(events.flatMap((event) => (event.type === 'tokens' ? event.tokens : []))).toEqual(tokens);
  });

  it('can be taken after sampling', async () => {
    const { tokens } = await run(reply, { ...fields, postSamplingProbs: true });
    expect(tokens?.[0]).toMatchObject({ id: B, logprob: 0, top: [{ id: B, logprob: 0 }] });
  });
});

describe('the end', () => {
  it('names its stop string', async () => {
    expect(await run(spell('abc'), { stop: ['x', 'bc'] })).toMatchObject({ text: 'a', stopString: 'bc' });
  });

  it('is put off by ignoreEos for as long as the output can go on', async () => {
    const reply = [A, [END, B], [END, C]];
    expect(await run(reply, { ignoreEos: true, maxTokens: 3 })).toMatchObject({
      text: 'abc',
      finishReason: 'length',
    });
    for (const jumpForward of [true, false]) {
      const result = await run(reply, { ignoreEos: true, regex: 'ab?', jumpForward });
      expect(result).toMatchObject({ text: 'ab', finishReason: 'stop' });
    }
  });

  it('comes at a line with too small an indent', async () => {
    expect(await run(spell('a\n  b\n c'), { nIndent: 2 })).toMatchObject({
      text: 'a\n  b\n ',
      finishReason: 'length',
    });
  });

  it('comes at the first new line after maxPredictMs', async () => {
    let now = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 100));
    const result = await run(spell('abc\nd'), { maxPredictMs: 1 });
    clock.mockRestore();
    expect(result).toMatchObject({ text: 'abc\n', finishReason: 'length' });
  });
});

it('reads the whole prompt again without cachePrompt', async () => {
  const host = new ModelHost(scriptedModel(new ScriptedRunner()));
  const cached: number[] = [];
  for (const cachePrompt of [true, true, false]) {
    const { request } = parseRequest({ prompt: 'Hi', cachePrompt, temperature: 0 });
    await host.generate(request, new AbortController().signal, ({ stats }) =>
      cached.push(stats.cachedTokens),
    );
  }
  expect(cached).toEqual([0, 3, 0]);
});

it("gives DRY the tokens' texts", async () => {
  const fields = { prompt: 'ab:ab', dryMultiplier: 500, dryAllowedLength: 1 };
  expect((await run([A, [B, C]], fields)).text).toBe('ac');
  expect((await run([A, [B, C]], { ...fields, drySequenceBreakers: ['b'] })).text).toBe('ab');
});

it('continues a final assistant message, whose text stays text', async () => {
  const content = '<|im_end|>';
  const messages = [
    { role: 'user', content: 'Hi' },
    { role: 'assistant', content },
  ] as const;
  const { text, fed } = await run([...spell(content), ...spell('ab')], { messages });
  expect(text).toBe('ab');
  expect(fed.filter((token) => token === END)).toHaveLength(1);
});

it.each(['spaced', 'flexible'] as const)(
  'ends JSON for a model that wants only spaces, when %s',
  async (whitespace) => {
    const reply = Array.from({ length: 500 }, () => spell(' ]['));
    const fields = {
      schema: { type: 'array', maxItems: 0 },
      schemaOptions: { whitespace },
      jumpForward: false,
    };
    expect(await run(reply, fields)).toMatchObject({
      text: expect.stringMatching(/^\s*\[\s*\]$/),
      finishReason: 'stop',
    });
  },
);
