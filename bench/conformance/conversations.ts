import { readFileSync } from 'node:fs';
import { ChatTemplate } from '../../src/generate/prompt/chat-template.ts';
import type { Message } from '../../src/request/message.ts';
import { ToolTemplate } from '../../src/generate/prompt/tool-template.ts';
import {
  compileTools,
  type Tool,
  type ToolFormatName,
  type ToolSetup,
} from '../../src/grammar/frontends/tools/index.ts';
import { grammarOf } from '../../src/grammar/grammar.ts';
import type { Corpora } from '../corpora.ts';
import { llamaCppFile } from './llama-cpp-files.ts';
import { runSuite, type Suite } from './suite.ts';
import { findCalls, sourceOf } from './tools.ts';

interface Family {
  /** Among the corpora's templates, or else llama.cpp's. */
  file: string;
  format: ToolFormatName;
  /** Only the template writes this, and only when it is given tools. So it did not raise on them. */
  toolMarker?: string;
  takesOneCall?: boolean;
  /** It writes earlier strings in single quotes with no escapes, which Bridle never lets a model write. */
  quotesSingly?: boolean;
}

const FAMILIES: Family[] = [
  {
    file: 'meta-llama-Llama-3.2-3B-Instruct.jinja',
    format: 'llama-json',
    toolMarker: 'Environment: ipython',
    takesOneCall: true,
  },
  { file: 'smollm2.extracted.jinja', format: 'generic' },
  { file: 'Qwen-Qwen2.5-7B-Instruct.jinja', format: 'hermes', toolMarker: '<tools>' },
  { file: 'Qwen-Qwen3-0.6B.jinja', format: 'hermes', toolMarker: '<tools>' },
  { file: 'Qwen3.5-4B.jinja', format: 'qwen-xml', toolMarker: '<tools>' },
  { file: 'qwen3_5_nothink.jinja', format: 'qwen-xml', toolMarker: '<tools>' },
  { file: 'gemma3.jinja', format: 'generic' },
  { file: 'google-gemma-4-31B-it.jinja', format: 'gemma-4', toolMarker: '<|tool>' },
  { file: 'google-gemma-4-31B-it-interleaved.jinja', format: 'gemma-4', toolMarker: '<|tool>' },
  { file: 'HuggingFaceTB-SmolLM3-3B.jinja', format: 'generic' },
  { file: 'ibm-granite-granite-3.3-2B-Instruct.jinja', format: 'granite', toolMarker: 'available_tools' },
  { file: 'ibm-granite-granite-4.0.jinja', format: 'hermes', toolMarker: '<tools>' },
  { file: 'ibm-granite-granite-4.1.jinja', format: 'hermes', toolMarker: '<tools>' },
  { file: 'microsoft-Phi-3.5-mini-instruct.jinja', format: 'generic' },
  { file: 'phi-4-mini.tokenizer_config.json', format: 'phi-4-mini', toolMarker: '<|/tool|>' },
  { file: 'LFM2-8B-A1B.jinja', format: 'lfm2', toolMarker: 'List of tools' },
  { file: 'LFM2.5-Instruct.jinja', format: 'lfm2', toolMarker: 'List of tools' },
  { file: 'LFM2.5-8B-A1B.jinja', format: 'lfm2', toolMarker: 'List of tools', quotesSingly: true },
];

const properties = {
  city: { type: 'string', description: 'Where' },
  days: { type: 'array', items: { type: 'integer' } },
  metric: { type: ['boolean', 'null'] },
};
const TOOLS: Tool[] = [
  {
    type: 'function',
    function: {
      name: 'forecast',
      description: 'Tells the weather',
      parameters: { type: 'object', properties },
    },
  },
  { type: 'function', function: { name: 'clock' } },
];
const VALUES = [{ city: 'Tromsø "north"', days: [1, 2], metric: true }, { city: 'Tromsø' }];

function conversation(values: object[]): Message[] {
  return [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: 'Will it rain?' },
    {
      role: 'assistant',
      content: '',
      toolCalls: values.map((given) => ({ name: 'forecast', arguments: { ...given } })),
    },
    ...values.map((_, index): Message => ({ role: 'tool', content: `Result number ${index}` })),
    { role: 'assistant', content: 'It will stay dry.' },
    { role: 'user', content: 'And tomorrow?' },
  ];
}

function promptFault(prompt: string, messages: Message[], marker = ''): string | undefined {
  const texts = messages.map(({ content, toolCalls }) => (toolCalls ? 'north' : content));
  const stray = texts.find(
    (text, index) =>
      prompt.split(text).length !== 2 ||
      (index > 0 && prompt.indexOf(text) < prompt.indexOf(texts[index - 1])),
  );
  const lacking = [marker, 'Tells the weather', 'clock'].find((text) => !prompt.includes(text));
  const text = stray ?? lacking;
  return text && `${JSON.stringify(text)} is lost, repeated or out of order in ${JSON.stringify(prompt)}`;
}

function callsFault(prompt: string, setup: ToolSetup, values: object[]): string | undefined {
  const compiled = compileTools({ ...setup, choice: 'required', schemaOptions: { whitespace: 'flexible' } });
  const reply = findCalls(prompt, grammarOf(compiled.ruleSet, compiled.diagnostics));
  if (reply === undefined) return `no call is accepted in ${JSON.stringify(prompt.slice(-700))}`;
  const parser = compiled.createParser();
  parser.push(reply);
  parser.finish(false);
  const read = JSON.stringify(parser.calls.map((call) => call.complete && call.arguments));
  return read === JSON.stringify(values) ? undefined : `${JSON.stringify(reply)} is read as ${read}`;
}

function familyFault(source: string, family: Family): string | undefined {
  const chat = new ChatTemplate(source, { bos_token: '<s>', eos_token: '</s>' });
  const template = new ToolTemplate(chat, chat);
  if (template.format !== family.format) return `is taken for ${template.format}`;
  for (const count of family.takesOneCall ? [1] : [1, 2]) {
    const values = VALUES.slice(0, count);
    const setup: ToolSetup = { tools: TOOLS, format: family.format, parallel: count > 1 };
    // The model answers first the results, and then the user's next question.
    for (const messages of [conversation(values).slice(0, -2), conversation(values)]) {
      const prompts = [false, true].map((thinking) => template.render(messages, thinking, setup).text);
      const fault =
        prompts.map((prompt) => promptFault(prompt, messages, family.toolMarker)).find(Boolean) ??
        (family.quotesSingly ? undefined : callsFault(prompts[0], setup, values));
      if (fault) return fault;
    }
  }
}

/** Whole conversations with tools, as the engine renders them for each family that it runs. */
export function conversationSuites(corpora: Corpora): Suite[] {
  const fault = (family: Family): string | undefined => {
    const source = corpora.has(`chat-templates/${family.file}`)
      ? sourceOf(corpora, family.file)
      : readFileSync(llamaCppFile(`templates/${family.file}`), 'utf8');
    try {
      return familyFault(source, family);
    } catch (error) {
      return String(error);
    }
  };
  return [runSuite("The families' templates: tool conversations", FAMILIES, ({ file }) => file, fault)];
}
