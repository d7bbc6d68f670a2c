import { listOf } from '../../ir/list-of.ts';
import { byPlace, type Item } from './frame.ts';

/** Sorting by insertion is slow for more. */
const MOST_ITEMS = 128;

/** Gathers the items of one state at a time, in order, in a list that is reused. */
export class ItemSet {
  /** Those past `size` are left over. */
  readonly items = listOf<Item>();
  size = 0;

  /** False if another item has the same rest, or if there are too many. The set is then spoilt. */
  add(item: Item): boolean {
    const { items } = this;
    let place = this.size++;
    if (place === items.length) items.push(item);
    for (; place > 0 && byPlace(items[place - 1], item) > 0; place--) items[place] = items[place - 1];
    items[place] = item;
    return this.size <= MOST_ITEMS && (place === 0 || items[place - 1].rest !== item.rest);
  }

  addAll(items: readonly Item[]): boolean {
    for (let i = 0; i < items.length; i++) if (!this.add(items[i])) return false;
    return true;
  }
}
