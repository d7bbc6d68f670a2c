import { Template } from '@huggingface/jinja';
import { EngineError, messageOf } from '../errors/engine-error.ts';
import type { Message } from './message.ts';

export const CHATML =
  "{% for message in messages %}{{ '<|im_start|>' + message.role + '\n' + message.content + '<|im_end|>\n' }}" +
  "{% endfor %}{{ '<|im_start|>assistant\n' }}";

const OPEN_THINKING = /<think>\s*$/;
/** Stands in for a message when the template is tried out. */
const PROBE = 'BridleProbeText';

/** A model's Jinja chat template. */
export class ChatTemplate {
  readonly #template: Template;
  readonly #variables: Record<string, unknown>;
  readonly #takesSystemMessages: boolean;

  constructor(source: string, namedTokens: Record<string, string | undefined>) {
    this.#template = orTemplateError('cannot be parsed', () => new Template(source));
    this.#variables = { bos_token: '', eos_token: '', ...namedTokens, add_generation_prompt: true };
    // A few templates loop over `tools` unasked; most others take even an empty list as a call for tools.
    if (this.#textAfterProbe([{ role: 'user', content: PROBE }]) === undefined) this.#variables.tools = [];
    this.#takesSystemMessages =
      this.#textAfterProbe([
        { role: 'system', content: PROBE },
        { role: 'user', content: 'Hello' },
      ]) !== undefined;
  }

  /** The prompt up to where the assistant's reply begins. */
  render(messages: readonly Message[], thinking: boolean): string {
    const conversation = this.#takesSystemMessages ? messages : foldSystemMessages(messages);
    const prompt = orTemplateError('failed on these messages', () => this.#run(conversation, thinking));
    // Some reasoning templates have no switch and always open the block. An empty block turns them off.
    const opensThinking = OPEN_THINKING.test(prompt) && !OPEN_THINKING.test(messages.at(-1)?.content ?? '');
    return opensThinking && !thinking ? `${prompt.trimEnd()}\n\n</think>\n\n` : prompt;
  }

  /** What the template writes after a reply. It starts with the marker that ends the model's turn. */
  textAfterReply(): string | undefined {
    return this.#textAfterProbe([
      { role: 'user', content: 'Hello' },
      { role: 'assistant', content: PROBE },
      { role: 'user', content: 'Hello' },
    ]);
  }

  #textAfterProbe(messages: Message[]): string | undefined {
    try {
      return this.#run(messages, false).split(PROBE).at(1);
    } catch {
      // Raising is how a template says that it does not take such a conversation.
      return undefined;
    }
  }

  #run(messages: readonly Message[], thinking: boolean): string {
    return this.#template.render({ ...this.#variables, messages, enable_thinking: thinking });
  }
}

/** For templates with no system role: each system message joins the user message after it. */
function foldSystemMessages(messages: readonly Message[]): Message[] {
  const folded: Message[] = [];
  messages.forEach(({ role, content }, index) => {
    if (role !== 'assistant' && messages[index - 1]?.role === 'system') {
      folded[folded.length - 1].content += `\n${content}`;
    } else {
      folded.push({ role: role === 'system' ? 'user' : role, content });
    }
  });
  return folded;
}

function orTemplateError<T>(what: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new EngineError('template_failed', `The model's chat template ${what}: ${messageOf(cause)}`, {
      cause,
    });
  }
}
