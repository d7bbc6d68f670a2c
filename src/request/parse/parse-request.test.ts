import { expect, it } from 'vitest';
import { defaultSamplerSettings } from '../sampler-settings.ts';
import { parseRequest } from './parse-request.ts';

const prompt = 'Hi';
const tools = [{ type: 'function', function: { name: 'f' } }];
const triggers = [{ type: 'word', value: 'a' }];
const endingIn = (message: object) => ({
  messages: [
    { role: 'user', content: prompt },
    { role: 'assistant', ...message },
  ],
});
const calling = (call: object) => ({
  messages: [
    { role: 'assistant', toolCalls: [call] },
    { role: 'tool', content: '' },
  ],
});

it('fills in defaults, also for null and undefined', () => {
  expect(parseRequest({ prompt, topK: null, grammar: undefined }).request).toEqual({
    messages: [{ role: 'user', content: 'Hi' }],
    prefill: '',
    constraint: undefined,
    showSchema: true,
    sampler: defaultSamplerSettings,
    logitBias: [],
    stop: [],
    maxTokens: Infinity,
    jumpForward: true,
    closeInTime: true,
    copyAhead: true,
    whenOverruled: 'auto',
    thinking: false,
    tools: { tools: [], choice: 'auto', schemaOptions: {} },
    triggers: [],
    preservedTokens: [],
    reasoningBudget: Infinity,
    postSamplingProbs: false,
    trace: false,
    replay: [],
    ignoreEos: false,
    maxPredictMs: Infinity,
    nIndent: 0,
    cachePrompt: true,
  });
});

it('reads both forms of logitBias alike', () => {
  const biasOf = (logitBias: unknown) => parseRequest({ prompt, logitBias }).request.logitBias;
  expect(biasOf({ 7: false })).toEqual([[7, -Infinity]]);
  expect(biasOf({ yes: 2 })).toEqual([['yes', 2]]);
  expect(biasOf([[7, false]])).toEqual([[7, -Infinity]]);
  expect(biasOf([['7', 2]])).toEqual([['7', 2]]);
});

it('copies the messages', () => {
  const messages = [{ role: 'user', content: 'Hi' }];
  const { request } = parseRequest({ messages });
  messages[0].content = 'Changed';
  expect(request.messages[0].content).toBe('Hi');
});

it.each([
  ['Hi', '"request" must be an object, not "Hi"'],
  [{}, 'needs "prompt" or "messages"'],
  [{ prompt, messages: [{ role: 'user', content: 'Hi' }] }, 'not both'],
  [{ prompt, grammer: 'root ::= "a"' }, 'Unknown field "grammer". Did you mean "grammar"?'],
  [{ prompt, max_tokens: 5 }, 'Did you mean "maxTokens"?'],
  [{ prompt, constructor: 5 }, 'Unknown field "constructor"'],
  [{ prompt, grammar: {} }, '"grammar" must be a string of GBNF, not an object'],
  [{ prompt, schema: false, regex: '' }, 'one constraint, but has "schema" and "regex"'],
  [{ prompt, schema: [] }, '"schema" must be JSON Schema or a Standard Schema'],
  [{ prompt, schema: new Map() }, '"schema" must be plain JSON data'],
  [{ prompt, regex: 1 }, '"regex" must be a string or a RegExp'],
  [{ prompt, format: 'xml' }, '"format" must be one of "json"'],
  [{ prompt, regex: 'a', as: 'yaml' }, '"as" needs a "schema"'],
  [{ prompt, format: 'json', as: 'yaml' }, 'must agree'],
  [{ prompt, schema: {}, as: 'json', schemaOptions: { as: 'yaml' } }, 'must agree'],
  [{ prompt, temperature: NaN }, '"temperature" must be a number of 0 or more, not NaN'],
  [{ prompt, topP: 95 }, '"topP" must be a number from 0 to 1, not 95'],
  [{ prompt, topK: 1.5 }, '"topK"'],
  [{ prompt, repeatPenalty: 0 }, '"repeatPenalty"'],
  [{ prompt, seed: 2 ** 32 }, '"seed"'],
  [{ prompt, maxTokens: '5' }, '"maxTokens"'],
  [{ prompt, signal: new AbortController() }, '"signal"'],
  [{ prompt, stop: ['a', ''] }, '"stop[1]"'],
  [{ prompt, stop: '\uD83D' }, '"stop" must be a non-empty string of whole characters'],
  [{ prompt, logitBias: new Map([[1, 1]]) }, '"logitBias"'],
  [{ prompt, logitBias: [[-1, 1]] }, '"logitBias[0][0]"'],
  [{ prompt, logitBias: [1] }, '"logitBias[0]"'],
  [{ prompt, logitBias: { 5: Infinity } }, '"logitBias[5]"'],
  [{ messages: [] }, '"messages"'],
  [{ messages: [null] }, '"messages[0]" must be an object'],
  [{ messages: [{ role: 'user' }] }, '"messages[0].content" is missing'],
  [{ messages: [{ role: 'root', content: '' }] }, '"messages[0].role" must be one of'],
  [{ messages: [{ role: 'user', content: '', image: 'a.png' }] }, 'Unknown field "messages[0].image"'],
  [{ messages: [{ role: 'assistant', content: '' }] }, 'more than an assistant message'],
  [endingIn({ toolCalls: [{ name: 'f' }] }), 'must not end with calls'],
  [endingIn({ content: 'a', reasoning: 'b' }), 'cannot have reasoning'],
  [{ ...endingIn({ content: '{' }), format: 'json' }, 'tools or a schema'],
  [{ prompt, nProbs: 1001 }, '"nProbs" must be an integer from 0 to 1000'],
  [{ messages: [{ role: 'user', content: '', toolCallId: 'a' }] }, 'belongs to the role "tool"'],
  [calling({ arguments: {} }), '"messages[0].toolCalls[0].name" is missing'],
  [calling({ name: 'f', arguments: '{"a' }), '"messages[0].toolCalls[0].arguments" is not JSON'],
  [calling({ name: 'f', arguments: {}, complete: false }), 'was cut short'],
  [{ prompt, completion: 'Hi' }, '"prompt" or "completion", not both'],
  [{ completion: [1, -1] }, '"completion[1]"'],
  [{ prompt, tools, grammar: 'root ::= "a"' }, '"grammar" cannot be used with "tools"'],
  [{ prompt, format: 'json', grammar: 'root ::= "a"' }, 'has "grammar" and "format"'],
  [{ prompt, tools, triggers }, '"triggers" cannot be used with "tools"'],
  [{ prompt, toolChoice: 'required' }, 'has no "tools"'],
  [{ prompt, tools, toolChoice: 'f' }, '"toolChoice" must be one of'],
  [{ prompt, tools, toolFormat: 'xml' }, '"toolFormat" must be one of'],
  [{ prompt, triggers }, 'need a constraint'],
  [{ prompt, regex: 'a', triggers: [] }, 'at least one trigger'],
  [{ prompt, regex: 'a', triggers: [{ type: 'word', value: 5 }] }, '"triggers[0].value"'],
  [{ prompt, samplers: ['top_k', 'topp'] }, '"samplers[1]" must be one of'],
  [{ prompt, drySequenceBreakers: [''] }, '"drySequenceBreakers[0]"'],
  [{ prompt, mirostat: 3 }, '"mirostat" must be 0, 1 or 2'],
  [{ prompt, nProbs: -1 }, '"nProbs"'],
])('refuses %j', (request, message) => {
  expect(() => parseRequest(request)).toThrow(
    expect.objectContaining({ code: 'invalid_request', message: expect.stringContaining(message) }),
  );
});

it.each([
  ['Hi', undefined],
  [{}, undefined],
  [{ prompt, topP: 95 }, ['topP']],
  [{ prompt, grammer: '' }, ['grammer']],
  [JSON.parse('{"prompt": "Hi", "__proto__": {"topK": 1}}'), ['__proto__']],
  [{ prompt, stop: ['a', ''] }, ['stop', 1]],
  [{ prompt, logitBias: [[1, 'a']] }, ['logitBias', 0, 1]],
  [{ prompt, logitBias: { yes: 'a' } }, ['logitBias', 'yes']],
  [{ prompt, schema: new Map() }, ['schema']],
  [{ prompt, tools, regex: 'a' }, ['regex']],
  [{ messages: [{ content: '' }] }, ['messages', 0, 'role']],
  [calling({ name: 'f', arguments: '{' }), ['messages', 0, 'toolCalls', 0, 'arguments']],
  [endingIn({ content: 'a', reasoning: 'b' }), ['messages', 1]],
])('gives the path of the fault in %j', (request, path) => {
  expect(() => parseRequest(request)).toThrow(expect.objectContaining({ name: 'EngineError', path }));
});

it('keeps a bias on a word that objects also have as a key', () => {
  const logitBias = JSON.parse('{"constructor": 1, "__proto__": 2}');
  expect(parseRequest({ prompt, logitBias }).request.logitBias).toEqual([
    ['constructor', 1],
    ['__proto__', 2],
  ]);
});

it('takes null for an unknown field, and suggests a name within a message', () => {
  expect(() => parseRequest({ prompt, later: null })).not.toThrow();
  expect(() => parseRequest({ messages: [{ role: 'user', contnet: '' }] })).toThrow(
    'Unknown field "messages[0].contnet". Did you mean "content"?',
  );
});

it.each([
  [{ schema: {} }, 0],
  [{ format: 'json', maxTokens: 9 }, 0],
  [{ tools: [{ type: 'function', function: { name: 'f' } }] }, 0],
  [{ tools: [{ type: 'function', function: { name: 'f' } }], toolChoice: 'none' }, 0.8],
  [{ schema: {}, seed: 1 }, 0.8],
  [{ schema: {}, topK: 5 }, 0.8],
  [{ regex: 'a' }, 0.8],
])('gives %j a temperature of %d', (fields, temperature) => {
  expect(parseRequest({ prompt: 'Hi', ...fields }).request.sampler.temperature).toBe(temperature);
});
