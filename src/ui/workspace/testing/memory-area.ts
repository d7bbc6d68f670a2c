/** Web storage in memory, with a quota in characters. */
export class MemoryArea {
  items = new Map<string, string>();
  quota = Infinity;

  get length() {
    return this.items.size;
  }

  key(index: number) {
    return [...this.items.keys()][index] ?? null;
  }

  getItem(key: string) {
    return this.items.get(key) ?? null;
  }

  setItem(key: string, value: string) {
    const next = new Map(this.items).set(key, value);
    if ([...next.values()].join('').length > this.quota) throw new DOMException('Full', 'QuotaExceededError');
    this.items = next;
  }

  removeItem(key: string) {
    this.items.delete(key);
  }
}
