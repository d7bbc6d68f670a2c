import { Template } from '@huggingface/jinja';
import { EngineError, messageOf } from '../../request/engine-error.ts';
import type { Tool } from '../../grammar/frontends/tools/index.ts';
import type { Message } from '../../request/message.ts';
import { renderKeepingDigits } from './long-numbers.ts';
import { phaseAfter, reasoningStyleOf, type ReasoningPhase, type ReasoningStyle } from './reasoning-style.ts';
import { foldSystemMessages, templateMessagesOf, toolVariablesOf } from './template-messages.ts';

export const CHATML =
  "{% for message in messages %}{{ '<|im_start|>' + message.role + '\n' + message.content + '<|im_end|>\n' }}" +
  "{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}";

/** Stands in for a message when the template is tried out. */
const PROBE = 'BridleProbeText';
const HELLO: Message = { role: 'user', content: 'Hello' };

/** A prompt up to where the assistant's reply begins. */
export interface Rendered {
  text: string;
  phase: ReasoningPhase;
}

/** A model's Jinja chat template. */
export class ChatTemplate {
  readonly source: string;
  readonly reasoningStyle: ReasoningStyle | undefined;
  readonly #template: Template;
  readonly #variables: Record<string, unknown>;
  readonly #takesSystemMessages: boolean;

  constructor(source: string, namedTokens: Record<string, string | undefined>) {
    this.source = source;
    this.reasoningStyle = reasoningStyleOf(source);
    this.#template = orTemplateError('cannot be parsed', () => new Template(source));
    this.#variables = { bos_token: '', eos_token: '', ...namedTokens, add_generation_prompt: true };
    // A few templates loop over `tools` unasked; most others take even an empty list as a call for tools.
    if (!this.probe([{ role: 'user', content: PROBE }]).includes(PROBE)) this.#variables.tools = [];
    this.#takesSystemMessages = this.probe([{ role: 'system', content: PROBE }, HELLO]).includes(PROBE);
  }

  render(messages: readonly Message[], thinking: boolean, tools?: readonly Tool[]): Rendered {
    const conversation = this.#takesSystemMessages ? messages : foldSystemMessages(messages);
    const run = (these: readonly Message[]): string =>
      orTemplateError('failed on these messages', () => this.#run(these, thinking, tools));
    const text = run(conversation);
    const style = this.reasoningStyle;
    if (!style) return { text, phase: 'after' };

    // A marker in a message is only text, so the phase is read from a prompt whose messages have none.
    const last = conversation[conversation.length - 1];
    const isMarked = [style.open, style.close].some((marker) => last.content.includes(marker));
    const plain = isMarked ? run(conversation.with(-1, { ...last, content: PROBE })) : text;
    const phase = phaseAfter(plain.trimEnd().slice(-Math.max(style.open.length, style.close.length)), style);
    if (phase !== 'inside' || thinking) return { text, phase };
    // Some reasoning templates have no switch and always open the block. An empty block turns them off.
    return { text: `${text.trimEnd()}\n\n${style.close}${style.gap}`, phase: 'after' };
  }

  /** What the template writes after a reply. It starts with the marker that ends the model's turn. */
  textAfterReply(): string | undefined {
    return this.probe([HELLO, { role: 'assistant', content: PROBE }, HELLO])
      .split(PROBE)
      .at(1);
  }

  /** The prompt for a trial conversation; empty if the template does not take it. */
  probe(messages: readonly Message[], tools?: readonly Tool[]): string {
    try {
      return this.#run(messages, false, tools);
    } catch {
      // Raising is how a template says that it does not take such a conversation.
      return '';
    }
  }

  #run(messages: readonly Message[], thinking: boolean, tools: readonly Tool[] | undefined): string {
    const variables = {
      ...this.#variables,
      ...(tools && toolVariablesOf(tools, this.source)),
      messages: templateMessagesOf(messages, this.source, tools),
      enable_thinking: thinking,
    };
    return renderKeepingDigits(variables, (given) => this.#template.render({ ...given }));
  }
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
