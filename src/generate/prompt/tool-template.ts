import { EngineError } from '../../request/engine-error.ts';
import {
  detectToolFormat,
  formatNamed,
  toolInstructions,
  type Tool,
  type ToolFormatName,
  type ToolSetup,
} from '../../grammar/frontends/tools/index.ts';
import { linkResults, spellOutCalls, spellOutHistory } from './call-history.ts';
import type { ChatTemplate, Rendered } from './chat-template.ts';
import type { Message } from '../../request/message.ts';
import type { Fits } from './outline/write-outline.ts';
import { describeTools } from './show-tools.ts';
import { withSystemText } from './system-text.ts';
import { spellingsOf } from './tool-spellings.ts';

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

/** Puts into a history's text what a template would leave out of it. */
type Spell = (messages: Message[], setup: ToolSetup) => Message[];

/** Renders conversations with tools: by the template as far as it can, and in plain words for the rest. */
export class ToolTemplate {
  readonly format: ToolFormatName;
  readonly #template: ChatTemplate;
  readonly #plainTemplate: ChatTemplate;
  readonly #listsTools: boolean;
  readonly #spell: Spell;

  /** The two differ where a model has a variant for tools. */
  constructor(template: ChatTemplate, plainTemplate: ChatTemplate) {
    this.format = detectToolFormat(template.source);
    this.#template = template;
    this.#plainTemplate = plainTemplate;
    this.#listsTools = template.probe([HELLO], [PROBE_TOOL]).includes(NAME);
    const history = template.probe(linkResults(PROBE_HISTORY), [PROBE_TOOL]);
    // DeepSeek-R1's templates list no tools, and the history that they write has no place for the next reply.
    const writesResults = this.#listsTools && history.includes(RESULT);
    if (writesResults && history.includes(ARGUMENT)) this.#spell = (messages) => messages;
    else
      this.#spell = writesResults && formatNamed(this.format).hasResultRole ? spellOutCalls : spellOutHistory;
  }

  /** The setup has no tools where only the history speaks of some. */
  render(messages: readonly Message[], thinking: boolean, setup: ToolSetup, fits?: Fits): Rendered {
    const linked = linkResults(messages);
    // A template that taught one form of call would mislead a model that is held to another.
    const usesOwnForm =
      setup.format === this.format &&
      setup.format !== 'generic' &&
      (!setup.localAi || setup.localAi.grammar?.disable === true);
    const hasTools = setup.tools.length > 0;
    const attempt = (listed: readonly Tool[] | undefined, spell: Spell): Rendered => {
      const history = spell(linked, setup);
      const instructions = hasTools
        ? toolInstructions(setup, listed !== undefined, (tools) => describeTools(tools, fits))
        : '';
      // A variant for tools that was given none would tell the model that it has none.
      return (listed ? this.#template : this.#plainTemplate).render(
        withSystemText(history, instructions),
        thinking,
        hasTools ? listed : undefined,
      );
    };
    for (const listed of usesOwnForm && this.#listsTools ? spellingsOf(setup.tools) : []) {
      try {
        return attempt(listed, this.#spell);
      } catch (error) {
        // Llama's template, for one, raises on parallel calls.
        if (!(error instanceof EngineError && error.code === 'template_failed')) throw error;
      }
    }
    return attempt(undefined, spellOutHistory);
  }
}
