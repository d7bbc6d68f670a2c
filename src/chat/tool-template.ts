import { isRecord } from '../errors/check-fields.ts';
import { EngineError } from '../errors/engine-error.ts';
import {
  detectToolFormat,
  toolInstructions,
  type Tool,
  type ToolFormatName,
  type ToolSetup,
} from '../frontends/tools/index.ts';
import { linkResults, spellOutHistory } from './call-history.ts';
import type { ChatTemplate, Rendered } from './chat-template.ts';
import type { Message } from './message.ts';

const [NAME, ARGUMENT, RESULT] = ['bridle_probe', 'BridleProbeArgument', 'BridleProbeResult'];
const HELLO: Message = { role: 'user', content: 'Hello' };
const PROBE_TOOL: Tool = {
  type: 'function',
  function: {
    name: NAME,
    description: 'A probe.',
    parameters: { type: 'object', properties: { text: { type: 'string', description: 'Any.' } } },
  },
};
const PROBE_HISTORY: Message[] = [
  HELLO,
  { role: 'assistant', content: '', toolCalls: [{ name: NAME, arguments: { text: ARGUMENT } }] },
  { role: 'tool', content: RESULT },
];

/** Renders conversations with tools: by the template as far as it can, and in plain words for the rest. */
export class ToolTemplate {
  readonly format: ToolFormatName;
  readonly #template: ChatTemplate;
  readonly #listsTools: boolean;
  readonly #writesHistory: boolean;

  constructor(template: ChatTemplate) {
    this.format = detectToolFormat(template.source);
    this.#template = template;
    this.#listsTools = template.probe([HELLO], [PROBE_TOOL]).includes(NAME);
    const history = template.probe(linkResults(PROBE_HISTORY), [PROBE_TOOL]);
    // DeepSeek-R1's templates list no tools, and the history that they write has no place for the next reply.
    this.#writesHistory = this.#listsTools && history.includes(ARGUMENT) && history.includes(RESULT);
  }

  /** The setup has no tools where only the history speaks of some. */
  render(messages: readonly Message[], thinking: boolean, setup: ToolSetup): Rendered {
    const linked = linkResults(messages);
    // A template that taught one form of call would mislead a model that is held to another.
    const usesOwnForm =
      setup.format === this.format &&
      setup.format !== 'generic' &&
      (!setup.localAi || setup.localAi.grammar?.disable === true);
    const hasTools = setup.tools.length > 0;
    const attempt = (listed: readonly Tool[] | undefined, writesHistory: boolean): Rendered => {
      const history = writesHistory ? linked : spellOutHistory(linked, setup);
      const instructions = hasTools ? toolInstructions(setup, listed !== undefined) : '';
      return this.#template.render(
        withSystemText(history, instructions),
        thinking,
        hasTools ? listed : undefined,
      );
    };
    for (const listed of usesOwnForm && this.#listsTools ? [setup.tools, setup.tools.map(withBlanks)] : []) {
      try {
        return attempt(listed, this.#writesHistory);
      } catch (error) {
        // Llama's template, for one, raises on parallel calls.
        if (!(error instanceof EngineError && error.code === 'template_failed')) throw error;
      }
    }
    return attempt(undefined, false);
  }
}

/** Python's Jinja reads a missing description as empty, where ours raises. */
function withBlanks(tool: Tool): Tool {
  const description = tool.function.description ?? '';
  const parameters = isRecord(tool.function.parameters) ? tool.function.parameters : {};
  const given = isRecord(parameters.properties) ? parameters.properties : {};
  const properties = Object.fromEntries(
    Object.entries(given).map(([name, schema]) => [
      name,
      { description: '', ...(isRecord(schema) && schema) },
    ]),
  );
  return { ...tool, function: { ...tool.function, description, parameters: { ...parameters, properties } } };
}

function withSystemText(messages: Message[], text: string): Message[] {
  if (text === '') return messages;
  const [first, ...rest] = messages;
  return first.role === 'system'
    ? [{ ...first, content: `${first.content}\n\n${text}` }, ...rest]
    : [{ role: 'system', content: text }, ...messages];
}
