import type { Message } from '../../engine/index.ts';
import { showSchema } from '../../generate/prompt/show-schema.ts';
import { writeExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import { mentionsQuotes } from '../../grammar/frontends/json-schema/quoted-places.ts';
import { filledTriggers, type RunSettings, type TriggerSetting } from '../run/settings.ts';
import { fieldsOf, type Constraint } from '../constraint.ts';
import { openingOf, type Question } from '../run/request.ts';
import type { Snippet } from './snippet.ts';

const SERVER = 'http://127.0.0.1:8080';

const SAMPLER_FIELDS = {
  temperature: 'temperature',
  seed: 'seed',
  maxTokens: 'max_tokens',
  topK: 'top_k',
  topP: 'top_p',
  minP: 'min_p',
  repeatPenalty: 'repeat_penalty',
  presencePenalty: 'presence_penalty',
  frequencyPenalty: 'frequency_penalty',
} as const;

/** The server wants a token's id, which only the model knows. It finds that itself for a preserved word. */
const TRIGGER_CODES = { word: 1, token: 1, pattern: 2, pattern_full: 3 };

type Fields = Record<string, unknown>;
type ToGbnf = (constraint: Constraint) => Promise<string>;

/** JSON text to write as it is, since parsing it would round long numbers and reorder keys such as "2". */
class RawJson {
  readonly text: string;

  constructor(text: string) {
    // In JSON a tab can only be white space, and in a terminal it would start completion.
    this.text = text.trim().replaceAll('\t', '  ');
  }
}

/** A request to llama.cpp's server. */
export async function curlSnippet(
  question: Question,
  settings: RunSettings,
  toGbnf: ToGbnf,
): Promise<Snippet> {
  const { constraint } = question;
  const constrained = !settings.unconstrained;
  const triggers = filledTriggers(settings);
  const sampler = samplerFields(settings);
  const messages = await messagesOf(question, settings);

  if (constrained && constraint.kind !== 'tools' && triggers.length > 0) {
    const prompt = messages.map(({ content }) => content).join('\n\n');
    const body = { prompt, grammar: await toGbnf(constraint), ...triggerFields(triggers), ...sampler };
    const notes = [
      'llama-server follows triggers only on /completion, which applies no chat template to the prompt.',
      'A trigger word that is one token fires there only as that token.',
    ];
    return { text: command('/completion', body), notes };
  }

  const body: Fields = {
    messages,
    ...(constrained && (await constraintFields(constraint, settings, toGbnf))),
    ...sampler,
    chat_template_kwargs: { enable_thinking: settings.thinking },
    reasoning_budget_tokens: settings.thinking ? settings.reasoningBudget : null,
  };
  const notes = [
    (body.json_schema || body.tools) && 'llama-server skips schema keywords that it cannot enforce.',
    body.json_schema && 'For an exact constraint, send the GBNF as "grammar".',
    body.tools && mentionsQuotes(body.tools) && 'It cannot hold an argument to "x-quote".',
    body.tool_format && "It writes calls as the model's template does, whatever the format.",
    constrained &&
      settings.whenOverruled === 'fail' &&
      'llama-server does not notice an overruled value, so it never fails for one.',
    body.grammar &&
      settings.thinking &&
      'llama-server applies a grammar from the first token, so the model cannot think first.',
  ];
  return {
    text: command('/v1/chat/completions', body),
    notes: notes.filter((note) => typeof note === 'string'),
  };
}

/** llama-server does not show a schema to the model, so the messages hold what Run adds to them. */
async function messagesOf(question: Question, settings: RunSettings): Promise<Message[]> {
  const messages = openingOf(question);
  if (settings.unconstrained || !settings.showSchema) return messages;
  const { schema, as } = await fieldsOf(question.constraint);
  return typeof schema === 'string' ? showSchema(messages, schema, { as }) : messages;
}

function samplerFields(settings: RunSettings): Fields {
  return Object.fromEntries(
    Object.entries(SAMPLER_FIELDS).map(([name, field]) => [field, settings[name as keyof RunSettings]]),
  );
}

async function constraintFields(
  constraint: Constraint,
  settings: RunSettings,
  toGbnf: ToGbnf,
): Promise<Fields> {
  const { schema, tools, as, toolFormat = null, schemaOptions } = await fieldsOf(constraint);
  const { ignoresUnsupported } = constraint;
  // llama-server passes over Bridle's own fields, and `bridle serve` needs them to make the same request.
  const own = {
    close_in_time: settings.closeInTime ? null : false,
    when_overruled: settings.whenOverruled === 'auto' ? null : settings.whenOverruled,
  };
  if (tools) {
    const calls = { tool_choice: settings.toolChoice, parallel_tool_calls: settings.parallelToolCalls };
    return {
      tools,
      ...calls,
      tool_format: toolFormat,
      schema_options: ignoresUnsupported ? schemaOptions : null,
      ...own,
    };
  }
  // llama-server has no YAML and no quotes, and may fail on a keyword that the page ignores.
  const isPlain =
    typeof schema === 'string' && as !== 'yaml' && !ignoresUnsupported && !mentionsQuotes(schema);
  if (isPlain) return { json_schema: new RawJson(schema), show_schema: false, ...own };
  return { grammar: await toGbnf(constraint), ...own };
}

function triggerFields(triggers: TriggerSetting[]): Fields {
  return {
    grammar_lazy: true,
    grammar_triggers: triggers.map(({ type, value }) => ({ type: TRIGGER_CODES[type], value })),
    preserved_tokens: triggers.filter(({ type }) => TRIGGER_CODES[type] === 1).map(({ value }) => value),
  };
}

// The shell expands nothing in a quoted here-document, and no line of JSON can be the word that ends it.
function command(route: string, body: Fields): string {
  const members = Object.entries(body)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => `"${name}": ${value instanceof RawJson ? value.text : writeExactJson(value, 2)}`);
  return `curl ${SERVER}${route} \\
  -H 'Content-Type: application/json' --data-binary @- <<'END'
{
  ${members.join(',\n').replaceAll('\n', '\n  ')}
}
END
`;
}
