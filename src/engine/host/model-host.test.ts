import { beforeEach, describe, expect, it, vi } from 'vitest';
import { idOf, spell, tinyTokenizerJson } from '../../generate/prompt/testing/tiny-tokenizer.ts';
import { parseRequest } from '../../request/parse/parse-request.ts';
import type { GenerateRequest } from '../../request/request.ts';
import type { DecodeEvent } from '../../request/result.ts';
import { GrammarError, Matcher } from '../../grammar/index.ts';
import { ModelHost } from './model-host.ts';
import { END, PADDING, ScriptedRunner, scriptedModel } from '../testing/scripted-model.ts';

const [EOS, TOOL, YES, NO] = ['</s>', '<|tool|>', 'yes', 'no'].map(idOf);
const YES_OR_NO = 'root ::= "yes" | "no"';

let runner: ScriptedRunner;
let host: ModelHost;

beforeEach(() => {
  runner = new ScriptedRunner();
  host = new ModelHost(scriptedModel(runner));
});

async function run(reply: ScriptedRunner['reply'], fields: GenerateRequest = {}) {
  runner.reply = reply;
  const events: DecodeEvent[] = [];
  const { request } = parseRequest({ prompt: 'Hi', temperature: 0, ...fields });
  const result = await host.generate(request, new AbortController().signal, (event) => events.push(event));
  const deltas = events.flatMap((event) => (event.type === 'text' ? [event.text] : []));
  return { ...result, deltas, stats: events.at(-1)?.stats };
}

describe('the text', () => {
  it('comes with its usage', async () => {
    expect(await run(spell('abc'))).toMatchObject({
      text: 'abc',
      finishReason: 'stop',
      usage: { promptTokens: 4, outputTokens: 4, forwardPasses: 4 },
    });
  });

  it('follows the grammar against the wish of the model', async () => {
    expect((await run([[...spell('m'), NO, YES]], { grammar: YES_OR_NO })).text).toBe('no');
  });

  it.each([
    ['a leading space', [idOf('▁yes')], 'root ::= " yes"', ' yes'],
    ['a leading U+FEFF', spell('\uFEFFa'), 'root ::= "\\uFEFFa"', '\uFEFFa'],
    ['a control token that the grammar names', [TOOL, YES], 'root ::= <|tool|> "yes"', '<|tool|>yes'],
  ])('keeps %s', async (_, reply, grammar, text) => {
    expect(await run(reply, { grammar })).toMatchObject({ text, finishReason: 'stop' });
  });

  it.each([undefined, 'root ::= .*'])('has no padding id or control token under %s', async (grammar) => {
    expect((await run([[PADDING, TOOL, YES]], { grammar })).text).toBe('yes');
  });

  it.each([undefined, 'root ::= [^a]+'])('streams a split character whole under %s', async (grammar) => {
    expect((await run(spell('é😀'), { grammar })).deltas).toEqual(['é', '😀']);
  });

  it('continues a split character only in ways that can succeed', async () => {
    const [lead, wanted] = spell('è');
    expect((await run([lead, wanted], { grammar: 'root ::= "é"' })).text).toBe('é');
  });
});

describe('the end', () => {
  it.each([END, EOS])('comes with end token %i, but not before the grammar allows it', async (end) => {
    const grammar = 'root ::= "\\"" [^"]* "\\"" .*';
    const [quote] = spell('"');
    expect(await run([quote, [end, quote], end, YES], { grammar })).toMatchObject({
      text: '""',
      finishReason: 'stop',
    });
  });

  it.each([
    [{ maxTokens: 2 }, 'ab', 'length'],
    [{ maxTokens: 0 }, '', 'length'],
    [{ maxTokens: 2, grammar: 'root ::= [a-z]+' }, 'ab', 'length'],
    [{ maxTokens: 2, grammar: 'root ::= "abc"', closeInTime: false }, 'ab', 'length'],
    [{ maxTokens: 2, grammar: 'root ::= "ab"' }, 'ab', 'stop'],
    [{ maxTokens: 2, stop: 'bc' }, 'ab', 'length'],
    [{ stop: 'cd' }, 'ab', 'stop'],
    [{ stop: 'ef' }, 'abcde', 'stop'],
    [{ stop: 'cd', grammar: 'root ::= [a-z]+' }, 'ab', 'stop'],
    [{ stop: 'cd', grammar: 'root ::= "abcde"' }, 'ab', 'length'],
    [{ stop: 'cd', grammar: 'root ::= "abcd"' }, 'ab', 'length'],
  ])('of "abcde" with %j is %j and %s', async (fields, text, finishReason) => {
    const result = await run(spell('abcde'), fields);
    expect(result).toMatchObject({ text, finishReason });
    expect(result.deltas.join('')).toBe(text);
  });

  it.each([
    ['after', [...spell('[1]'), ...spell(' '.repeat(400))], /^\[1\]$/],
    ['inside', [...spell('[1'), ...Array(400).fill(spell(' ]'))], /^\[1 {0,64}\]$/],
  ])('of JSON comes although the model wants white space %s it', async (_, reply, text) => {
    const schema = { type: 'array', items: { const: 1 }, maxItems: 1 };
    const result = await run(reply, {
      schema,
      schemaOptions: { whitespace: 'flexible' },
      closeInTime: false,
    });
    expect(result).toMatchObject({ text: expect.stringMatching(text), finishReason: 'stop' });
  });

  it('is length when the context fills', async () => {
    runner.contextSize = 7;
    host = new ModelHost(scriptedModel(runner));
    expect(await run(spell('abcde'))).toMatchObject({ text: 'abc', finishReason: 'length' });
    await expect(run([], { prompt: 'Hello' })).rejects.toMatchObject({ code: 'prompt_too_long' });
  });
});

describe('sampler fields', () => {
  it('count the prompt as recent', async () => {
    expect((await run([spell('Hx')], { presencePenalty: 500 })).text).toBe('x');
  });

  it('add up biases by id and by text', async () => {
    expect((await run([spell('ab')], { logitBias: { b: 60 } })).text).toBe('a');
    expect((await run([spell('ab')], { logitBias: { b: 60, 98: 60 } })).text).toBe('b');
    await expect(run([], { logitBias: { 9999: 1 } })).rejects.toMatchObject({ code: 'invalid_request' });
  });
});

describe('the cache', () => {
  const prompt = 'A prompt longer than one batch';

  it('is fed only what differs', async () => {
    await run(spell('ok'), { prompt: `${prompt}!` });
    runner.batches = [];
    expect((await run([], { prompt: `${prompt}?` })).stats?.cachedTokens).toBe(prompt.length);
    expect(runner.batches).toEqual([[...spell('?'), END, idOf('<|im_start|>')]]);
    expect(runner.cache).toEqual([...spell(prompt), ...runner.batches[0]]);
  });

  it('is fed the last token of a repeated prompt again', async () => {
    const first = await run(spell('ok'), { prompt });
    const second = await run(spell('ok'), { prompt });
    expect(second).toMatchObject({ text: 'ok', stats: { cachedTokens: first.usage.promptTokens - 1 } });
  });

  it('starts again where the runner cannot roll back', async () => {
    runner.isAppendOnly = true;
    const { usage } = await run(spell('ok'), { prompt });
    expect((await run([], { prompt })).stats?.cachedTokens).toBe(0);
    expect(runner.cache).toHaveLength(usage.promptTokens);
  });

  it('is not trusted after a pass has failed', async () => {
    runner.duringPass = () => runner.batches.length === 2 && Promise.reject({ message: 'Device lost' });
    await expect(run([], { prompt })).rejects.toMatchObject({
      code: 'inference_failed',
      message: expect.stringContaining('Device lost'),
    });
    const { usage } = await run([], { prompt });
    expect(runner.cache).toHaveLength(usage.promptTokens);
  });
});

describe('grammars', () => {
  it.each(['', 'root ::= missing', 'root ::= "a', 'root ::= <[99999]>'])(
    '%j is refused before any pass',
    async (grammar) => {
      await expect(run([YES], { grammar })).rejects.toBeInstanceOf(GrammarError);
      expect(runner.batches).toEqual([]);
    },
  );

  it('can follow each other in any order', async () => {
    for (const word of ['yes', 'no', 'yes', 'maybe']) {
      expect((await run([], { grammar: `root ::= "${word}"` })).text).toBe(word);
    }
  });

  it('are masked while the pass runs', async () => {
    const mask = vi.spyOn(Matcher.prototype, 'mask');
    runner.duringPass = () => {
      mask.mockClear();
      return vi.waitUntil(() => mask.mock.calls.length > 0, { timeout: 60_000 });
    };
    expect((await run([YES], { grammar: YES_OR_NO, jumpForward: false })).text).toBe('yes');
    mask.mockRestore();
  });

  it('that no token can continue fail alone, once the pass has ended', async () => {
    const tokenizerJson = tinyTokenizerJson();
    delete tokenizerJson.model.vocab['<0x7A>'];
    host = new ModelHost(scriptedModel(runner, { tokenizerJson }));
    runner.duringPass = () => new Promise((resolve) => setTimeout(resolve, 5));
    await expect(run(spell('a'), { grammar: 'root ::= "az"' })).rejects.toMatchObject({
      diagnostics: [{ code: 'vocabulary_dead_end' }],
    });
    expect((await run([YES])).text).toBe('yes');
  });
});
