import { expect, it } from 'vitest';
import { toyModel } from '../testing/toy-model.ts';

const model = toyModel(['the', ' order', ' orderId', ' is', 'yes', 'no', [0xf0, 0x9f], [0x90, 0xb4]]);
const grammar = 'root ::= "the order is " ("yes" | "no") ", it is" [.!]';

it('feeds forced tokens with the prompt or the sampled token, and skips the last pass', async () => {
  expect(await model.generate({ grammar }, ['yes', '!'])).toMatchObject({
    text: 'the order is yes, it is!',
    finishReason: 'stop',
    usage: { outputTokens: 11, forwardPasses: 2 },
    passes: [
      ['the', ' order', ' is', ' '],
      ['yes', ',', ' ', 'i', 't', ' is'],
    ],
  });
});

it('can be turned off', async () => {
  const { passes, usage } = await model.generate({ grammar, jumpForward: false }, ['the', ' order']);
  expect(passes.slice(1).every((batch) => batch.length === 1)).toBe(true);
  expect(usage.forwardPasses).toBe(usage.outputTokens);
});

it('needs no pass for a grammar of one sentence, however long', async () => {
  expect(await model.generate({ grammar: 'root ::= "the é" "🐴"{600}' })).toMatchObject({
    text: `the é${'🐴'.repeat(600)}`,
    finishReason: 'stop',
    usage: { outputTokens: 1204, forwardPasses: 0 },
  });
});

it.each([
  ['an allowed token could span its end', '"the order" ("Id" | "s")', ['the']],
  ['the sentence may end', '"the order" " is"?', ['the', ' order']],
  ['only a forbidden token could span its end', '"the order" [st]', ['the', ' order']],
  ['a character is open', '"the" [🐴🐵]', ['the']],
  ['a token reference may come', '"the" (" is" | <|control|>)', ['the']],
  ['a token reference must come', '"the" <|control|> " is" [ab]', ['the', '<|control|>', ' is']],
  ['all but one token may come', '"the" !<|control|>', ['the']],
])('stops rightly where %s', async (_, body, first) => {
  expect((await model.generate({ grammar: `root ::= ${body}` })).passes[0]).toEqual(first);
});

it('counts every batch of a long forced text as a pass', async () => {
  const { usage, fed } = await model.generate({ grammar: 'root ::= [ab] "x"{100} [.!]' }, ['a']);
  expect([usage.forwardPasses, fed.length]).toEqual([3, 3]);
});

it('holds forced tokens to maxTokens and stop strings', async () => {
  expect(await model.generate({ grammar, maxTokens: 2, closeInTime: false })).toMatchObject({
    text: 'the order',
    finishReason: 'length',
    usage: { outputTokens: 2 },
  });
  expect(await model.generate({ grammar, stop: 'der' })).toMatchObject({
    text: 'the or',
    finishReason: 'length',
    usage: { outputTokens: 2 },
  });
});

it('counts forced tokens as recent', async () => {
  const request = { grammar: 'root ::= "a" [ab]', presencePenalty: 100 };
  expect((await model.generate(request, ['a', 'b'])).text).toBe('ab');
});

it.each([true, false])('never forces a banned token, with closeInTime %s', async (closeInTime) => {
  const { text, fed } = await model.generate({ grammar, closeInTime, logitBias: { ' order': false } });
  expect(text).toMatch(/^the order is /);
  expect(fed.flat()).not.toContain(model.encode(' order')[0]);
  await expect(model.generate({ grammar, closeInTime, logitBias: { ',': false } })).rejects.toMatchObject({
    code: 'invalid_request',
    message: expect.stringContaining('logitBias'),
  });
});
