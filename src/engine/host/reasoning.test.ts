import { describe, expect, it } from 'vitest';
import { idOf, spell, tinyTokenizerJson, TOKEN_COUNT } from '../../generate/prompt/testing/tiny-tokenizer.ts';
import type { GenerateRequest } from '../../request/request.ts';
import { runRequest } from '../testing/run-request.ts';
import { END } from '../testing/scripted-model.ts';

const [OPEN, CLOSE, OVERRUN] = [0, 1, 2].map((offset) => TOKEN_COUNT + offset);
const TURNS = '{% for m in messages %}{{ m.content }}<|im_end|>{% endfor %}<|im_start|>';
const grammar = 'root ::= "yes" | "no"';

/** A model whose template `opens` the block or leaves that to the model, with markers that are tokens or text. */
function reasoner({ opens = false, markers = 'added' }) {
  const tokenizerJson = tinyTokenizerJson();
  const contents = markers === 'text' ? ['<unused>', '<spare>'] : ['<think>', '</think>'];
  const special = markers === 'control';
  tokenizerJson.added_tokens.push(
    ...contents.map((content, i) => ({ id: OPEN + i, content, special, normalized: false })),
  );
  tokenizerJson.model.vocab['>x'] = OVERRUN;
  const tokenizerConfig = { chat_template: TURNS + (opens ? '<think>' : '{# </think> #}') };
  const opener = markers === 'text' ? spell('<think>') : [OPEN];
  return (reply: (number | number[])[], fields: GenerateRequest = {}) =>
    runRequest(
      [...(opens ? opener : []), ...reply],
      { thinking: true, ...fields },
      { tokenizerJson, tokenizerConfig },
    );
}

describe.each(['added', 'control'])('with %s markers', (markers) => {
  const run = reasoner({ markers });
  const reply = [OPEN, ...spell('\nWhy?\n'), CLOSE, ...spell('\n\nno')];

  it.each([{}, { grammar }, { grammar, nProbs: 0 }, { thinking: false }, { grammar, stop: 'hy' }])(
    'reasoning is free and apart under %j',
    async (fields) => {
      const result = await run(reply, fields);
      expect(result).toMatchObject({ reasoning: 'Why?', text: 'no', finishReason: 'stop' });
      expect(result.deltasOf('reasoning').join('')).toBe('Why?');
    },
  );

  it('the model may answer at once', async () => {
    const result = await run(spell('no'), { grammar });
    expect(result.text).toBe('no');
    expect(result).not.toHaveProperty('reasoning');
  });

  it('a constraint holds from the first token unless thinking is on', async () => {
    const result = await run([[OPEN, idOf('yes')]], { grammar, thinking: false });
    expect(result).toMatchObject({ text: 'yes', usage: { outputTokens: 1 } });
  });

  it('a trigger in the reasoning does not fire', async () => {
    const triggers = [{ type: 'word', value: 'n' }] as const;
    const result = await run([OPEN, ...spell('nx'), CLOSE, ...spell('\n\nA nx')], {
      grammar: 'root ::= "no"',
      triggers,
    });
    expect(result).toMatchObject({ reasoning: 'nx', text: 'A no' });
  });
});

describe('a block that the template has opened', () => {
  const run = reasoner({ opens: true });

  it('ends before the schema starts', async () => {
    const result = await run([...spell('{'), CLOSE, ...spell('\n\n42')], { schema: { type: 'integer' } });
    expect(result).toMatchObject({ reasoning: '{', text: '42', hasValue: true });
  });

  it('cannot end the output while an answer is owed', async () => {
    expect(await run([[END, CLOSE], ...spell('\n\nno')], { grammar })).toMatchObject({ text: 'no' });
    expect(await run(spell('Hm'))).toMatchObject({ reasoning: 'Hm', text: '', finishReason: 'stop' });
  });

  it.each([0, 3])('is closed after a budget of %i', async (reasoningBudget) => {
    const result = await run(spell('abcdefghijk'), { grammar, reasoningBudget });
    expect(result.reasoning ?? '').toBe('abc'.slice(0, reasoningBudget));
    expect(result).toMatchObject({ text: expect.stringMatching(/^(yes|no)$/), finishReason: 'stop' });
  });

  it.each([4, 5, 6, 9, 14])('leaves room for the answer within %i tokens', async (maxTokens) => {
    const result = await run(spell('a'.repeat(30)), { grammar, maxTokens });
    expect(result).toMatchObject({
      text: expect.stringMatching(/^(yes|no)$/),
      finishReason: 'length',
      steered: true,
    });
    expect(result.usage.outputTokens).toBeLessThanOrEqual(maxTokens);
  });

  it('is refused where there is no such room, or cut off if closeInTime is off', async () => {
    await expect(run([], { grammar, maxTokens: 3 })).rejects.toMatchObject({ code: 'limit_too_small' });
    expect(await run(spell('ab</thi'), { grammar, maxTokens: 5, closeInTime: false })).toMatchObject({
      reasoning: 'ab</t',
      text: '',
      finishReason: 'length',
    });
  });
});

describe('markers of ordinary text', () => {
  const run = reasoner({ markers: 'text' });

  it('are held back only while they may be markers', async () => {
    const result = await run(spell('<think>a<b</think>\n\nno'), { grammar });
    expect(result.deltasOf('reasoning')).toEqual(['a', '<b']);
    expect(result.text).toBe('no');
  });

  it('cannot be finished by a token that runs on into the answer', async () => {
    const reply = [
      ...spell('<think>a'),
      OVERRUN,
      ...spell('</think'),
      [OVERRUN, ...spell('>')],
      ...spell('\n\nno'),
    ];
    expect(await run(reply, { grammar })).toMatchObject({ reasoning: 'a>x', text: 'no' });
  });
});

it("is not opened by a user's own tag, but is by a raw prompt's", async () => {
  const run = reasoner({});
  expect(await run(spell('no'), { prompt: 'Explain <think>' })).toMatchObject({ text: 'no' });
  const reply = [OPEN, ...spell('ab'), CLOSE, ...spell('\n\nno')];
  expect(await run(reply, { completion: '<|im_start|><think>a', grammar })).toMatchObject({
    reasoning: 'b',
    text: 'no',
  });
});

describe("Qwen3.5's call opener", () => {
  const tokenizerJson = tinyTokenizerJson();
  tokenizerJson.added_tokens.push(
    ...['<think>', '</think>', '<tool_call>'].map((content, i) => ({
      id: OPEN + i,
      content,
      special: false,
      normalized: false,
    })),
  );
  const tokenizerConfig = { chat_template: `${TURNS}<think>` };
  const tools = [{ type: 'function', function: { name: 'f' } }] as const;
  const reply = [
    OPEN,
    ...spell('Hm\n'),
    OPEN + 2,
    ...spell('\n<function=f>\n</function>\n</tool_call>'),
    [END, CLOSE],
  ];
  const run = (fields: GenerateRequest) =>
    runRequest(
      reply,
      { thinking: true, tools, toolFormat: 'qwen-xml', jumpForward: false, ...fields },
      { tokenizerJson, tokenizerConfig },
    );

  it.each([-1, reply.length])('ends the block, within %i tokens', async (maxTokens) => {
    expect(await run({ maxTokens })).toMatchObject({
      reasoning: 'Hm',
      text: '',
      toolCalls: [{ name: 'f' }],
      finishReason: 'tool_calls',
    });
  });

  it.each([{ toolChoice: 'none' }, { toolFormat: 'hermes' }] as const)(
    'is reasoning under %j',
    async (fields) => {
      expect(await run(fields)).toMatchObject({
        reasoning: expect.stringContaining('<tool_call>'),
        toolCalls: [],
      });
    },
  );
});
