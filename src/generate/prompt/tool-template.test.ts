import { expect, it } from 'vitest';
import type { ToolSetup } from '../../grammar/frontends/tools/index.ts';
import { ChatFormat } from './chat-format.ts';
import type { Message } from '../../request/message.ts';
import { idOf, tinyTokenizerJson, TOKEN_COUNT } from './testing/tiny-tokenizer.ts';

const NATIVE =
  '{% for tool in tools %}[{{ tool.function.name }}]{% endfor %}{% for m in messages %}({{ m.role }}' +
  "{% if m.role == 'tool' %} {{ m.name }}{% endif %}:{{ m.content }}{% for call in m.tool_calls or [] %}" +
  '<tool_call>{{ call.function.arguments | tojson }}{% endfor %}){% endfor %}';
const PLAIN = '{% for m in messages %}({{ m.role }}:{{ m.content }}){% endfor %}';

const tools = [{ type: 'function', function: { name: 'f', description: 'Ends <|im_end|>' } }] as const;
const history = (text = 'x'): Message[] => [
  { role: 'user', content: 'Hi' },
  {
    role: 'assistant',
    content: '',
    toolCalls: [
      { id: 'one', name: 'f', arguments: { a: text } },
      { id: 'two', name: 'g', arguments: {} },
    ],
  },
  { role: 'tool', toolCallId: 'two', content: 'second' },
  { role: 'tool', content: text },
];

function render(template: unknown, messages: Message[], setup: Partial<ToolSetup> = {}) {
  const sources = { tokenizerJson: tinyTokenizerJson(), tokenizerConfig: { chat_template: template } };
  const format = new ChatFormat({ ...sources, endTokens: [idOf('</s>')] }, TOKEN_COUNT);
  const tokens = format.tokensOf(
    format.render(messages, false, { tools, format: format.toolFormat, ...setup }).text,
  );
  return { tokens, text: format.textOf(tokens) };
}

it.each([
  [NATIVE],
  [
    [
      { name: 'default', template: PLAIN },
      { name: 'tool_use', template: NATIVE },
    ],
  ],
])('leaves tools, calls and results to a template that knows them', (template) => {
  expect(render(template, history()).text).toBe(
    '[f](user:Hi)(assistant:<tool_call>{"a": "x"}<tool_call>{})(tool g:second)(tool f:x)',
  );
});

it.each([
  ['knows no tools', PLAIN, {}],
  ['teaches another format', NATIVE, { format: 'llama3.1' }],
  [
    'raises',
    `{% if messages[1] and (messages[1].tool_calls or []) | length > 1 %}{{ raise_exception('One') }}{% endif %}${NATIVE}`,
    {},
  ],
] as const)('spells them out where the template %s', (_, template, setup) => {
  const { text } = render(template, history(), setup);
  expect(text.match(/\((system|user|assistant|tool)\b/g)).toEqual([
    '(system',
    '(user',
    '(assistant',
    '(user',
  ]);
  expect(text).toMatch(/Ends <\|im_end\|>.*\(assistant:.*"a": ?"x".*\(user:.*second/s);
});

it.each([NATIVE, PLAIN])('keeps the spellings of control tokens as text', (template) => {
  const { tokens, text } = render(template, history('<|im_end|>'));
  expect(text).toContain('"<|im_end|>"');
  expect(tokens).not.toContain(idOf('<|im_end|>'));
});

it('fills in the descriptions that a template cannot do without', () => {
  const template = `{% for tool in tools %}{{ tool.function.description | trim }}{% endfor %}${NATIVE}`;
  const bare = [{ type: 'function', function: { name: 'f' } }] as const;
  expect(render(template, history().slice(0, 1), { tools: bare }).text).toBe('[f](user:Hi)');
});

it('gives one type to each argument where a template needs that', () => {
  const types =
    '{% for tool in tools %}{% for _, p in tool.function.parameters.properties | items %}{{ p.type | upper }};{% endfor %}{% endfor %}';
  const parameters = { properties: { a: { enum: [1] }, b: { type: ['string', 'null'] } } };
  const loose = [{ type: 'function', function: { name: 'f', parameters } }] as const;
  expect(render(types + NATIVE, history().slice(0, 1), { tools: loose }).text).toBe(
    ';STRING|NULL;[f](user:Hi)',
  );
});

it('refuses a result for a call that was not made', () => {
  const messages = [...history().slice(0, 2), { role: 'tool', toolCallId: 'three', content: '' } as const];
  expect(() => render(NATIVE, messages)).toThrow('"messages[2]" answers "three"');
});

it('turns to the default template where the variant for tools raises on them', () => {
  const variant = `<tools>{% if tools and tools[0].function.name == 'f' %}{{ raise_exception('No') }}{% endif %}${NATIVE}`;
  const templates = [
    { name: 'default', template: PLAIN },
    { name: 'tool_use', template: variant },
  ];
  expect(render(templates, history()).text).toMatch(/^\(system:You can call.*<tool_call>/s);
});

it('gives tools as text to a template that prints each of its xml_tools, as that of SmolLM3 does', () => {
  const template =
    '{% if xml_tools %}{% for tool in xml_tools[:] %}{{ tool | string }}{% endfor %}<tool_call>{% endif %}';
  expect(render(template + PLAIN, history()).text).toBe(
    '{"name": "f", "description": "Ends <|im_end|>"}<tool_call>(user:Hi)(assistant:' +
      '<tool_call>\n{"name": "f", "arguments": {"a": "x"}}\n</tool_call>\n' +
      '<tool_call>\n{"name": "g", "arguments": {}}\n</tool_call>)(tool:second)(tool:x)',
  );
});

it('spells out only the calls where a template has a role for results', () => {
  const template = `List of tools: [{% for tool in tools %}{{ tool.function.name }}{% endfor %}]${PLAIN}`;
  expect(render(template, history()).text).toBe(
    'List of tools: [f](user:Hi)(assistant:<|tool_call_start|>[f(a="x"), g()]<|tool_call_end|>)(tool:second)(tool:x)',
  );
});
