import { writeExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import type { Message } from '../../request/message.ts';

/** A finished response, with all that a later request can refer to. */
export interface StoredResponse {
  response: object;
  /** The input, without the instructions. */
  input: readonly Message[];
  /** By the ids of the output's items, in order. */
  output: ReadonlyMap<string, Message>;
}

/** Of all the entries, as JSON. docs/routes.md states it. */
const MAX_CHARACTERS = 16_000_000;

/** The latest responses, in memory only. Their ids cannot be guessed, so one client cannot read another's. */
export class ResponseStore {
  /** By a response's id and by each of its items'. */
  readonly #entries = new Map<string, StoredResponse>();
  /** By a response's id, oldest first. */
  readonly #sizes = new Map<string, number>();
  #characters = 0;

  find(id: string): StoredResponse | undefined {
    return this.#entries.get(id);
  }

  add(id: string, entry: StoredResponse): void {
    const size = writeExactJson(entry).length;
    for (const [oldId, oldSize] of this.#sizes) {
      if (this.#characters + size <= MAX_CHARACTERS) break;
      for (const key of [...(this.find(oldId)?.output.keys() ?? []), oldId]) this.#entries.delete(key);
      this.#sizes.delete(oldId);
      this.#characters -= oldSize;
    }
    for (const key of [id, ...entry.output.keys()]) this.#entries.set(key, entry);
    this.#sizes.set(id, size);
    this.#characters += size;
  }
}
