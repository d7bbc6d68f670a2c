import { isObject } from '../../json-schema/document/json.ts';
import { parseJson } from '../syntaxes/json.ts';
import type { ReplyEvent, ToolCall } from '../types.ts';

/** What has been read of a reply, and the events that have not been handed out yet. */
export class Transcript {
  text = '';
  readonly calls: ToolCall[] = [];
  #events: ReplyEvent[] = [];
  #open: ToolCall | undefined;
  #isAnnounced = false;
  /** Whitespace that is text only if no call follows it. */
  #space = '';

  takeEvents(): ReplyEvent[] {
    return this.#events.splice(0);
  }

  holdSpace(char: string): void {
    this.#space += char;
  }

  dropSpace(): void {
    this.#space = '';
  }

  addText(more: string): void {
    const text = this.#space + more;
    this.#space = '';
    this.text += text;
    const last = this.#events.at(-1);
    if (last?.type === 'text') last.text += text;
    else if (text) this.#events.push({ type: 'text', text });
  }

  /** A call that will get an id is announced once it has it, since clients take the id from the first event. */
  openCall(name: string, awaitsId: boolean): void {
    this.calls.push((this.#open = { name, arguments: {}, argumentsText: '', complete: false }));
    this.#isAnnounced = false;
    if (!awaitsId) this.#announce(this.#open);
  }

  /** Models repeat ids, which could then not tell results apart. */
  setId(id: string): void {
    if (!this.#open) return;
    if (!this.calls.some((call) => call.id === id)) this.#open.id = id;
    this.#announce(this.#open);
  }

  addArguments(text: string): void {
    if (!this.#open) return;
    this.#open.argumentsText += text;
    if (this.#isAnnounced) this.#sendArguments(text);
  }

  closeCall(isWhole: boolean): void {
    const call = this.#open;
    if (!call) return;
    if (!this.#isAnnounced) this.#announce(call);
    const values = parseJson(call.argumentsText);
    if (isObject(values)) Object.assign(call, { arguments: values, complete: isWhole });
    this.#events.push({ type: 'call-end', index: this.calls.length - 1, call });
    this.#open = undefined;
  }

  #announce({ name, id, argumentsText }: ToolCall): void {
    this.#isAnnounced = true;
    this.#events.push({ type: 'call-start', index: this.calls.length - 1, name, ...(id && { id }) });
    if (argumentsText) this.#sendArguments(argumentsText);
  }

  #sendArguments(text: string): void {
    const last = this.#events.at(-1);
    if (last?.type === 'call-arguments') last.text += text;
    else this.#events.push({ type: 'call-arguments', index: this.calls.length - 1, text });
  }
}
