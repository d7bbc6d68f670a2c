import { Template } from '@huggingface/jinja';
import {
  compileTools,
  detectToolFormat,
  readLocalAiModel,
  writeCalls,
  type Tool,
  type ToolFormatName,
  type ToolSetup,
} from '../../src/grammar/frontends/tools/index.ts';
import { grammarOf } from '../../src/grammar/grammar.ts';
import { Grammar } from '../../src/grammar/index.ts';
import type { Corpora } from '../corpora.ts';
import { misjudged, runSuite, type Suite } from './suite.ts';

interface TemplateCase {
  file: string;
  format: ToolFormatName;
  /** It writes no calls in its format, so they go in as text, as they do in a prompt. */
  asText?: boolean;
  /** How many calls in one turn it writes rightly. Default: one or two. */
  counts?: number[];
  /** It puts every value in quotes, so only strings come back as they were. */
  onlyStrings?: boolean;
  /** It writes calls only if the content is null, and takes the arguments as JSON text. */
  wantsWireShape?: boolean;
}

const CASES: TemplateCase[] = [
  { file: 'Mistral-Small-3.2-24B-Instruct-2506.jinja', format: 'mistral-small' },
  { file: 'NousResearch-Hermes-2-Pro-Llama-3-8B-tool_use.jinja', format: 'hermes' },
  { file: 'NousResearch-Hermes-3-Llama-3.1-8B-tool_use.jinja', format: 'hermes' },
  { file: 'Qwen-Qwen2.5-7B-Instruct.jinja', format: 'hermes' },
  { file: 'Qwen-Qwen3-0.6B.jinja', format: 'hermes' },
  { file: 'Qwen3-Coder.jinja', format: 'qwen-xml' },
  { file: 'Qwen3.5-4B.jinja', format: 'qwen-xml' },
  { file: 'qwen3_5_nothink.jinja', format: 'qwen-xml' },
  {
    file: 'deepseek-ai-DeepSeek-R1-Distill-Llama-8B.jinja',
    format: 'deepseek-r1',
    wantsWireShape: true,
    counts: [2],
  },
  { file: 'deepseek-ai-DeepSeek-R1-Distill-Qwen-32B.jinja', format: 'deepseek-r1' },
  { file: 'llama-cpp-deepseek-r1.jinja', format: 'deepseek-r1' },
  { file: 'gemma3.jinja', format: 'generic', asText: true },
  { file: 'google-gemma-2-2b-it.jinja', format: 'generic', asText: true },
  { file: 'smollm2.extracted.jinja', format: 'generic', asText: true },
  { file: 'google-gemma-4-31B-it.jinja', format: 'gemma-4' },
  { file: 'vllm-functiongemma.jinja', format: 'function-gemma', onlyStrings: true },
  { file: 'meetkai-functionary-medium-v3.1.jinja', format: 'llama3.1' },
  { file: 'meta-llama-Llama-3.1-8B-Instruct.jinja', format: 'llama-json', counts: [1] },
  { file: 'meta-llama-Llama-3.2-3B-Instruct.jinja', format: 'llama-json', counts: [1] },
  { file: 'mistral-common-v3_spm.jinja', format: 'mistral' },
  { file: 'mistralai-Mistral-Nemo-Instruct-2407.jinja', format: 'mistral' },
  { file: 'vllm-mistral.jinja', format: 'mistral' },
  { file: 'mistralai-Ministral-3-14B-Reasoning-2512.jinja', format: 'ministral' },
  { file: 'phi-4-mini.tokenizer_config.json', format: 'phi-4-mini', asText: true },
  { file: 'vllm-phi4-mini.jinja', format: 'functools', asText: true },
];

const properties = {
  city: { type: 'string', description: 'Where' },
  metric: { type: 'boolean', description: 'Which units' },
  n: { type: 'integer', description: 'How many' },
};
// The arrays are undeclared arguments, because Hermes's templates fail on a declared one in this Jinja.
const parameters = {
  type: 'object',
  properties,
  required: ['city'],
  additionalProperties: { type: 'array' },
};
const TOOLS: Tool[] = [
  { type: 'function', function: { name: 'forecast', description: 'Weather', parameters } },
];
const RICH = { city: 'Tromsø "north"', metric: true, n: 2, when: [1, 'b'] };
const IDS = ['a1b2c3d4e', 'f5g6h7i8j'];

export function sourceOf(corpora: Corpora, file: string): string {
  const text = corpora.text(`chat-templates/${file}`);
  return file.endsWith('.json') ? (JSON.parse(text) as { chat_template: string }).chat_template : text;
}

function render(source: string, reply: object): string {
  const messages = [{ role: 'user', content: 'Weather?' }, reply];
  return new Template(source).render({ messages, tools: TOOLS, bos_token: '<s>', eos_token: '</s>' });
}

/** Nothing marks where the calls are in a prompt, so this is the longest stretch round them that the grammar takes. */
export function findCalls(prompt: string, grammar: Grammar): string | undefined {
  const [first, last] = [prompt.indexOf('Tromsø'), prompt.lastIndexOf('Tromsø')];
  for (let from = Math.max(0, first - 150); from < first; from++) {
    for (let to = Math.min(prompt.length, last + 250); to > last; to--) {
      if (grammar.accepts(prompt.slice(from, to))) return prompt.slice(from, to);
    }
  }
}

function callsFault(source: string, templateCase: TemplateCase, count: number): string | undefined {
  const { format, asText, onlyStrings, wantsWireShape } = templateCase;
  const setup: ToolSetup = { tools: TOOLS, format, parallel: count > 1 };
  const values = [onlyStrings ? { city: RICH.city } : RICH, { city: 'Tromsø' }].slice(0, count);
  const calls = values.map((given, index) => ({ id: IDS[index], name: 'forecast', arguments: given }));
  const tool_calls = calls.map(({ id, name, arguments: given }) => ({
    id,
    type: 'function',
    function: { name, arguments: wantsWireShape ? JSON.stringify(given) : given },
  }));
  const message = asText
    ? { content: writeCalls(setup, calls) }
    : { content: wantsWireShape ? null : '', tool_calls };
  const prompt = render(source, { role: 'assistant', ...message });
  const reply = findCalls(prompt, Grammar.fromTools(TOOLS, { format, parallel: count > 1 }));
  if (reply === undefined) return `no call is accepted in ${JSON.stringify(prompt.slice(-500))}`;

  const compiled = compileTools({ ...setup, schemaOptions: { whitespace: 'flexible' } });
  const parser = compiled.createParser();
  for (const char of reply) parser.push(char);
  parser.finish(false);
  const read = JSON.stringify([parser.text, ...parser.calls.map((call) => call.complete && call.arguments)]);
  if (read !== JSON.stringify(['', ...values])) return `${JSON.stringify(reply)} is read as ${read}`;
  return misjudged(
    grammarOf(compiled.ruleSet, compiled.diagnostics),
    [reply],
    [reply.replace('forecast', 'other')],
  );
}

/** A post about LocalAI that holds a whole model file. It lies beside the corpora, if it is there at all. */
const LOCALAI_POST = '../compat/seeds/000_647cd0aef28bc02d.txt';

function modelFileFault(post: string): string | undefined {
  const model = readLocalAiModel(
    post.slice(post.indexOf('context_size:'), post.indexOf('Notes for Reviewers')),
  );
  if (model.stopwords.length !== 4) return 'loses stop words';
  if (!model.notes.some((note) => note.includes('Go templates'))) return 'says nothing of its Go templates';
  const compiled = compileTools({ tools: TOOLS, format: 'generic', localAi: model.function });
  const call = '<function=forecast>{"city": "Oslo"}</function>';
  return misjudged(
    grammarOf(compiled.ruleSet, compiled.diagnostics),
    [call, 'Hello'],
    [`Hello ${call}`, call.replace('city', 'town')],
  );
}

function modelFileSuites(corpora: Corpora): Suite[] {
  if (!corpora.has(LOCALAI_POST)) return [];
  return [
    runSuite(
      "LocalAI's model file for Llama 3.1",
      [corpora.text(LOCALAI_POST)],
      () => 'file',
      modelFileFault,
    ),
  ];
}

export function toolSuites(corpora: Corpora): Suite[] {
  const detection = ({ file, format }: TemplateCase): string | undefined => {
    const found = detectToolFormat(sourceOf(corpora, file));
    return found === format ? undefined : `is taken for ${found}, not ${format}`;
  };
  const roundTrip = (templateCase: TemplateCase): string | undefined => {
    const source = sourceOf(corpora, templateCase.file);
    try {
      return (templateCase.counts ?? [1, 2])
        .map((count) => callsFault(source, templateCase, count))
        .find(Boolean);
    } catch (error) {
      return String(error);
    }
  };
  return [
    runSuite('chat-templates/: tool format found', CASES, ({ file }) => file, detection),
    runSuite('chat-templates/: rendered calls accepted and parsed', CASES, ({ file }) => file, roundTrip),
    ...modelFileSuites(corpora),
  ];
}
