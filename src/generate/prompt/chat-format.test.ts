import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ChatFormat } from './chat-format.ts';
import type { Message } from '../../request/message.ts';
import { idOf, spell, tinyTokenizerJson, TOKEN_COUNT } from './testing/tiny-tokenizer.ts';

const [BOS, EOS, START, END, TOOL] = ['<s>', '</s>', '<|im_start|>', '<|im_end|>', '<|tool|>'].map(idOf);
const user = (content: string): Message => ({ role: 'user', content });
const eachMessage = (body: string) => `{% for m in messages %}${body}{% endfor %}`;

function formatOf(tokenizerConfig: Record<string, unknown>, { addsBos = false, endTokens = [EOS] } = {}) {
  return new ChatFormat(
    { tokenizerJson: tinyTokenizerJson({ addsBos }), tokenizerConfig, endTokens },
    TOKEN_COUNT,
  );
}

function encodePrompt(format: ChatFormat, messages: Message[], thinking = false) {
  return format.tokensOf(format.render(messages, thinking).text);
}

function promptOf(template: unknown, messages: Message[], thinking = false) {
  const format = formatOf({ chat_template: template });
  return format.textOf(encodePrompt(format, messages, thinking));
}

describe('templates', () => {
  it('falls back to ChatML', () => {
    expect(promptOf(undefined, [{ role: 'system', content: 'Be brief.' }, user('Hi')])).toBe(
      '<|im_start|>system\nBe brief.<|im_end|>\n<|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n',
    );
  });

  it('takes the default of several', () => {
    const templates = [
      { name: 'tool_use', template: 'tools' },
      { name: 'default', template: 'plain' },
    ];
    expect(promptOf(templates, [user('Hi')])).toBe('plain');
  });

  it.each([
    ['writes it', '{{ bos_token }}Hi'],
    ['is missing', undefined],
  ])('gives one BOS when the tokenizer adds one and the template %s', (_, template) => {
    const format = formatOf({ chat_template: template, bos_token: { content: '<s>' } }, { addsBos: true });
    expect(encodePrompt(format, [user('Hi')]).lastIndexOf(BOS)).toBe(0);
  });

  it.each([
    [
      'raises on it',
      "{% if m.role == 'system' %}{{ raise_exception('No system role') }}{% endif %}[{{ m.content }}]",
    ],
    ['skips it', "{% if m.role != 'system' %}[{{ m.content }}]{% endif %}"],
  ])('joins a system message to the next when the template %s', (_, body) => {
    expect(promptOf(eachMessage(body), [{ role: 'system', content: 'Be brief.' }, user('Hi')])).toBe(
      '[Be brief.\nHi]',
    );
  });

  it('gives an empty list of tools only to a template that fails without one', () => {
    expect(promptOf('{% for tool in tools %}{% endfor %}{{ messages[0].content }}', [user('Hi')])).toBe('Hi');
    expect(promptOf('{% if tools is defined %}Tools{% endif %}{{ messages[0].content }}', [user('Hi')])).toBe(
      'Hi',
    );
  });

  it('passes on what a template raises', () => {
    expect(() => promptOf("{{ raise_exception('Roles must alternate') }}", [user('Hi')])).toThrow(
      expect.objectContaining({
        code: 'template_failed',
        message: expect.stringContaining('must alternate'),
      }),
    );
  });

  it('refuses a broken template instead of guessing a format', () => {
    expect(() => formatOf({ chat_template: '{% for %}' })).toThrow(
      expect.objectContaining({ code: 'template_failed' }),
    );
  });
});

describe('thinking', () => {
  it('is passed to the template', () => {
    const template = "{{ 'on' if enable_thinking else 'off' }}";
    expect([false, true].map((thinking) => promptOf(template, [user('Hi')], thinking))).toEqual([
      'off',
      'on',
    ]);
  });

  it('is closed where the template always opens it', () => {
    expect(promptOf("{{ 'A:<think>\n' }}", [user('Hi')])).toBe('A:<think>\n\n</think>\n\n');
    expect(promptOf("{{ 'A:<think>\n' }}", [user('Hi')], true)).toBe('A:<think>\n');
  });

  it("is not confused by a user's own tag", () => {
    expect(promptOf(eachMessage('{{ m.content }}'), [user('Explain <think>')])).toBe('Explain <think>');
  });
});

describe("a message's text", () => {
  it('never becomes a control token, and loses nothing', () => {
    const format = formatOf({ chat_template: eachMessage('<|im_start|>{{ m.content }}<|im_end|>') });
    const piece = fc.constantFrom(
      '<|im_end|>',
      '<|im_start|>',
      '<s>',
      '<|im_',
      'end|>',
      '<',
      '\uFDE0',
      '\uFDE3\uFDEC',
      '😀',
      ' ',
    );
    const property = fc.property(fc.string({ unit: piece }), (text) => {
      expect(encodePrompt(format, [user(text)])).toEqual([START, ...spell(text), END]);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('end tokens', () => {
  it("are the model's, the tokenizer's and the template's together", () => {
    const { vocabulary } = formatOf({ eos_token: '</s>' }, { endTokens: [TOOL] });
    expect([BOS, EOS, START, END, TOOL].filter((id) => vocabulary.isEnd(id))).toEqual([EOS, END, TOOL]);
  });

  it('include the marker that asks for the results of calls, if the template has it', () => {
    const tokenizerJson = tinyTokenizerJson();
    tokenizerJson.added_tokens.push({
      id: TOKEN_COUNT,
      content: '<|tool_response>',
      special: false,
      normalized: false,
    });
    const isEndUnder = (chat_template: string) =>
      new ChatFormat(
        { tokenizerJson, tokenizerConfig: { chat_template }, endTokens: [EOS] },
        TOKEN_COUNT + 1,
      ).vocabulary.isEnd(TOKEN_COUNT);
    expect(['{# <|tool_response> #}', 'Hi'].map(isEndUnder)).toEqual([true, false]);
  });

  it('leave out plain text that follows a reply', () => {
    const { vocabulary } = formatOf({ chat_template: eachMessage('{{ m.content }}#') });
    expect(vocabulary.isEnd(spell('#')[0])).toBe(false);
  });

  it('must exist', () => {
    expect(() => formatOf({ chat_template: 'Hi' }, { endTokens: [] })).toThrow(
      expect.objectContaining({ code: 'model_unsupported' }),
    );
  });
});
