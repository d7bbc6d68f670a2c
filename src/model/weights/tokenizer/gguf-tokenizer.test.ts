import { describe, expect, it } from 'vitest';
import { ChatFormat } from '../../../generate/prompt/chat-format.ts';
import { checkGgufTokenizer, ggufTokenizer } from './gguf-tokenizer.ts';

const [NORMAL, CONTROL, USER_DEFINED] = [1, 3, 4];

const fileOf = (keys) => ({ setting: (key) => keys[key.replace(/^tokenizer\.(ggml\.)?/, '')] });
const formatOf = (keys, options?) => new ChatFormat(ggufTokenizer(fileOf(keys), options), keys.tokens.length);
const piecesOf = (keys, text) =>
  formatOf(keys)
    .tokensOf(text)
    .map((id) => keys.tokens[id]);

function bytePairs(markers: string[] = [], type = CONTROL) {
  const text = [
    ...Array.from({ length: 94 }, (_, at) => String.fromCharCode(33 + at)),
    'Ġ',
    'Ċ',
    '12',
    '34',
    'Ġa',
    'abc',
  ];
  return {
    model: 'gpt2',
    pre: 'qwen2',
    tokens: ['<s>', '</s>', ...markers, ...text],
    token_type: [CONTROL, CONTROL, ...markers.map(() => type), ...text.map(() => NORMAL)],
    merges: ['1 2', '3 4', 'Ġ a'],
    bos_token_id: 0,
    eos_token_id: 1,
  };
}

describe('splitting text', () => {
  it.each([
    ['qwen2', '1 2 3 4 a b c Ġa'],
    ['smollm', '1 2 3 4 a b c Ġa'],
    ['gpt-2', '12 34 a b c Ġa'],
    ['dbrx', '12 3 4 a b c Ġa'],
    ['llama-bpe', '12 3 4 abc Ġa'],
  ])('follows the pre-tokenizer %s', (pre, pieces) => {
    expect(piecesOf({ ...bytePairs(), pre }, '1234abc a').join(' ')).toBe(pieces);
  });

  it("joins SentencePiece's pair of highest score first, and falls back to bytes", () => {
    const tokens = ['<unk>', '<s>', '</s>', '<0xC3>', '<0xA9>', '▁', 'a', 'b', 'c', 'ab', 'bc', 'aa'];
    const keys = { model: 'llama', tokens, scores: [0, 0, 0, 0, 0, 0, 0, 0, 0, -2, -1, -3] };
    expect(piecesOf(keys, 'abc aaaé').join(' ')).toBe('▁ a bc ▁ aa a <0xC3> <0xA9>');
    expect(piecesOf({ ...keys, add_space_prefix: false }, 'ab')).toEqual(['ab']);
  });

  it.each(['llama', 'gemma4'])('gives the pieces of %s back as the text that they came from', (model) => {
    const tokens = ['<unk>', '<s>', '</s>', '<0xC3>', '<0xA9>', '▁', 'a', '▁a'];
    const format = formatOf({ model, tokens, merges: ['▁ a'], eos_token_id: 2, add_space_prefix: false });
    expect(format.tokensOf('a a é')).toEqual([6, 7, 5, 3, 4]);
    expect(format.textOf([6, 7, 5, 3, 4])).toBe('a a é');
  });

  it.each([
    ['Llama 3', 'llama-bpe'],
    ['SmolLM2', 'smollm'],
    ['Mistral Nemo', 'tekken'],
    ['Qwen2.5 and Qwen3', 'qwen2'],
    ["DeepSeek-R1's distills of Qwen", 'deepseek-r1-qwen'],
    ['Qwen3.5', 'qwen35'],
    ['SmolLM3', 'smaug-bpe'],
    ['Granite 3', 'refact'],
    ['Granite 4', 'dbrx'],
    ['Granite 4.1', 'granite-docling'],
    ['Phi-4-mini', 'gpt-4o'],
    ['LFM2', 'lfm2'],
  ])('knows the pre-tokenizer of %s', (_, pre) => {
    expect(piecesOf({ ...bytePairs(), pre }, 'b a')).toEqual(['b', 'Ġa']);
  });

  it.each([
    [{ pre: 'kimi-k2' }, 'tokenizer.ggml.pre is "kimi-k2"'],
    [{ pre: 'default' }, 'tokenizer.ggml.pre does not say'],
    [{ model: 'bert' }, 'tokenizer.ggml.model is "bert"'],
    [{ model: undefined }, 'tokenizer.ggml.model is missing'],
  ])('refuses %j by name, with no token read', (keys, words) => {
    expect(() => checkGgufTokenizer(fileOf({ model: 'gpt2', ...keys }))).toThrow(
      expect.objectContaining({ code: 'model_unsupported', message: expect.stringContaining(words) }),
    );
  });

  it.each([CONTROL, USER_DEFINED])("keeps a marker of type %i out of a user's reach", (type) => {
    const format = formatOf(bytePairs(['<|turn>'], type));
    expect(format.tokensOf('<|turn>')).toEqual([2]);
    expect(format.encodeText('<|turn>')).toHaveLength('<|turn>'.length);
  });
});

describe('a prompt', () => {
  const messages = [
    { role: 'system', content: 'S' },
    { role: 'user', content: 'U' },
  ] as const;
  const promptOf = (keys, options?) => formatOf(keys, options).render(messages, false).text;

  it.each([
    ['{{ messages[1].content }}', true, '<s>U'],
    ['{{ bos_token + messages[1].content }}', true, '<s>U'],
    ['{{ messages[1].content }}', false, 'U'],
  ])('from %s, where add_bos_token is %s, is %s', (template, add_bos_token, prompt) => {
    const chat_template = template.replace('messages[1]', 'messages[-1]');
    expect(
      formatOf({ ...bytePairs(), chat_template, add_bos_token }).render(messages.slice(1), false).text,
    ).toBe(prompt);
  });

  it.each([
    [
      '<|im_start|>',
      '<|im_start|>system\nS<|im_end|>\n<|im_start|>user\nU<|im_end|>\n<|im_start|>assistant\n',
    ],
    ['<start_of_turn>', '<start_of_turn>user\nS\nU<end_of_turn>\n<start_of_turn>model\n'],
    ['<|turn>', '<|turn>system\nS<turn|>\n<|turn>user\nU<turn|>\n<|turn>model\n'],
    [
      '<|start_header_id|>',
      '<|start_header_id|>system<|end_header_id|>\n\nS<|eot_id|><|start_header_id|>user<|end_header_id|>\n\nU<|eot_id|>' +
        '<|start_header_id|>assistant<|end_header_id|>\n\n',
    ],
    [
      '<|start_of_role|>',
      '<|start_of_role|>system<|end_of_role|>S<|end_of_text|>\n<|start_of_role|>user<|end_of_role|>U<|end_of_text|>\n' +
        '<|start_of_role|>assistant<|end_of_role|>',
    ],
    ['<|assistant|> <|end|>', '<|system|>\nS<|end|>\n<|user|>\nU<|end|>\n<|assistant|>\n'],
    ['[INST]', '[INST] S\nU [/INST]'],
  ])('with no Jinja template is written for the family of %s', (markers, prompt) => {
    expect(
      promptOf(bytePairs(), { goTemplate: `{{ range .Messages }}${markers}{{ .Content }}{{ end }}` }),
    ).toBe(prompt);
    expect(promptOf(bytePairs(markers.split(' ')), { goTemplate: '{{ .Prompt }}' })).toBe(prompt);
  });

  it.each([
    ['<|im_start|> </think>', 'inside', /assistant\n<think>\n$/],
    ['<|turn>', 'before', /^<\|turn>system\n<\|think\|>\nS<turn\|>/],
  ])('with no Jinja template lets the family of %s reason', (markers, phase, text) => {
    const format = formatOf(bytePairs(markers.split(' ')));
    expect(format.render(messages, true)).toEqual({ phase, text: expect.stringMatching(text) });
    expect(format.render(messages, false).text).not.toMatch(text);
  });

  it('is not guessed from a Go template of an unknown family', () => {
    expect(() => promptOf(bytePairs(), { goTemplate: '### Task: {{ .Prompt }}' })).toThrow(
      "Ollama's template",
    );
  });
});

it("ends a reply at the file's end tokens, at known ends of turn and at Ollama's stop tokens", () => {
  const keys = {
    ...bytePairs(['<a>', '<b>', '<c>', '<end_of_turn>', '<d>']),
    eot_token_id: 2,
    eos_token_ids: [3],
  };
  const { endTokens } = ggufTokenizer(fileOf(keys), { stop: ['<c>', 'abc'] });
  expect(endTokens.toSorted()).toEqual([1, 2, 3, 4, 5]);
});
