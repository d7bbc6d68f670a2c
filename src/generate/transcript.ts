import type { Delta, OutputToken } from './result.ts';

/** The deltas of one output that wait to be sent, and the sums of those that are no part of the answer. */
export class Transcript {
  reasoning = '';
  readonly tokens: OutputToken[] = [];
  readonly #unread: Delta[] = [];

  /** Neighbours of one kind are joined, so that a jump forward is one event. */
  add(...deltas: Delta[]): void {
    for (const delta of deltas) {
      if (delta.type === 'reasoning') this.reasoning += delta.text;
      if (delta.type === 'tokens') this.tokens.push(...delta.tokens);
      const last = this.#unread.at(-1);
      if ('text' in delta && last?.type === delta.type) last.text += delta.text;
      else if (delta.type === 'tool_call' && last?.type === 'tool_call' && last.index === delta.index)
        last.argumentsDelta += delta.argumentsDelta;
      else if (!('text' in delta) || delta.text !== '') this.#unread.push({ ...delta });
    }
  }

  readDeltas(): Delta[] {
    return this.#unread.splice(0);
  }
}
