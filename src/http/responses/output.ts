import type { Item, ItemStatus } from './items.ts';

/** A response's items as they are written. Each method returns the events that tell of it. */
export class Output {
  readonly items: Item[] = [];
  /** The finished items, as a response lists them. */
  readonly wire: object[] = [];

  get openItem(): Item | undefined {
    return this.items.at(this.wire.length);
  }

  open(item: Item): object[] {
    const events = this.close('completed');
    this.items.push(item);
    events.push({
      type: 'response.output_item.added',
      output_index: this.wire.length,
      item: item.toWire('in_progress'),
    });
    return [...events, ...this.#partEvents(item, 'added')];
  }

  append(item: Item, delta: string, extras: object = {}): object {
    item.text += delta;
    return { type: `${item.event}.delta`, ...this.#placeOf(item), delta, ...extras };
  }

  close(status: ItemStatus): object[] {
    const item = this.openItem;
    if (!item) return [];
    const finished = item.toWire(status);
    const { name } = finished as { name?: string };
    const events = [
      { type: `${item.event}.done`, ...this.#placeOf(item), name, [item.textField]: item.text, logprobs: [] },
      ...this.#partEvents(item, 'done'),
      { type: 'response.output_item.done', output_index: this.wire.length, item: finished },
    ];
    this.wire.push(finished);
    return events;
  }

  #placeOf({ id, part }: Item): object {
    return { item_id: id, output_index: this.wire.length, ...part?.place };
  }

  #partEvents(item: Item, stage: 'added' | 'done'): object[] {
    const { part } = item;
    return part ? [{ type: `${part.event}.${stage}`, ...this.#placeOf(item), part: part.toWire() }] : [];
  }
}
