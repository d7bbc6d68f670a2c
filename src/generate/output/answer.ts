import type { ReplyEvent } from '../../grammar/frontends/tools/index.ts';
import { IndentLimit } from './indent-limit.ts';
import type { Job } from '../job.ts';
import { OutputText } from './output-text.ts';
import type { Completion, Delta, IdentifiedCall } from '../../request/result.ts';

/** What a reply holds after its reasoning: bytes in, text and calls out. */
export class Answer {
  /** All that the constraint has let through, call syntax included. */
  written = '';
  readonly #output: OutputText;
  readonly #indent: IndentLimit;
  readonly #tools: Job['tools'];
  readonly #calls: IdentifiedCall[] = [];
  readonly #isSteered: () => boolean;
  #text = '';

  constructor({ request: { stop, nIndent }, tools }: Job, isSteered: () => boolean) {
    this.#output = new OutputText(stop);
    this.#indent = new IndentLimit(nIndent);
    this.#tools = tools;
    this.#isSteered = isSteered;
  }

  /** Whether a stop string or too small an indent has ended it. */
  get isCut(): boolean {
    return this.#output.isStopped || this.#indent.isReached;
  }

  get stopString(): string | undefined {
    return this.#indent.isReached ? undefined : this.#output.stopString;
  }

  push(bytes: Uint8Array): Delta[] {
    return this.#take(this.#output.push(bytes));
  }

  /** Completes `written`. */
  flush(): Delta[] {
    return this.#take(this.#output.flush());
  }

  /** After `flush`. */
  finish(isCutOff: boolean): Delta[] {
    return this.#tools?.parser.finish(isCutOff).flatMap((event) => this.#deltasOf(event)) ?? [];
  }

  read(): Pick<Completion, 'text' | 'toolCalls' | 'stopString'> {
    const { stopString } = this;
    return {
      text: this.#text,
      ...(this.#tools && { toolCalls: this.#calls }),
      ...(stopString && { stopString }),
    };
  }

  #take(released: string): Delta[] {
    const text = this.#indent.cut(released);
    if (text === '') return [];
    this.written += text;
    const events: ReplyEvent[] = this.#tools?.parser.push(text) ?? [{ type: 'text', text }];
    return events.flatMap((event) => this.#deltasOf(event));
  }

  #deltasOf(event: ReplyEvent): Delta[] {
    if (event.type === 'text') {
      this.#text += event.text;
      return [event];
    }
    const { index } = event;
    if (event.type === 'call-start' && this.#tools) {
      // A small model gives its parallel calls one id.
      const isTaken = this.#calls.some((call) => call.id === event.id);
      const id = event.id && !isTaken ? event.id : this.#tools.nextCallId();
      this.#calls[index] = { id, name: event.name, arguments: {}, argumentsText: '', complete: false };
    }
    const { id, name } = this.#calls[index];
    if (event.type === 'call-end') {
      // Steering gives arguments that fit the schema, but that the model did not mean.
      this.#calls[index] = { ...event.call, id, complete: event.call.complete && !this.#isSteered() };
      return [];
    }
    return [{ type: 'tool_call', index, id, name, argumentsDelta: 'text' in event ? event.text : '' }];
  }
}
