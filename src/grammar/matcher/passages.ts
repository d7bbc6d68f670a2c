import { IntList } from '../automata/int-list.ts';
import type { Meter } from '../automata/meter.ts';
import { ABSENT, PairTable } from '../automata/pair-table.ts';
import type { Findings } from './findings.ts';
import type { Frontier } from './frontiers.ts';

const PASSAGE_BYTES = 80;
const MANY_ENTRIES = 512;

/** Remembers what was found on the way through a term or a frame from a frontier. */
export class Passages {
  readonly #meter: Meter;
  readonly #isShared: boolean;
  /** By owner and frontier: where the passage is in `#records`. */
  readonly #places = new PairTable();
  /** Each passage is its number of entries and of exits, then those entries and exits. */
  readonly #records = new IntList();
  /** Repeats do no harm until passages within passages have multiplied them past this. */
  #mostEntries = MANY_ENTRIES;

  constructor(meter: Meter, isShared: boolean) {
    this.#meter = meter;
    this.#isShared = isShared;
  }

  clear(): void {
    this.#places.clear();
    this.#records.clear();
    this.#mostEntries = MANY_ENTRIES;
  }

  /** Adds a passage to the findings, if it is known. */
  replay(owner: number, start: Frontier, { entries, exits }: Findings): boolean {
    const place = this.#places.get(owner, start);
    if (place === ABSENT) return false;
    const records = this.#records.items;
    const firstExit = place + 2 + records[place];
    this.#meter.spend((records[place] + records[place + 1]) >> 4);
    entries.append(records, place + 2, firstExit);
    exits.append(records, firstExit, firstExit + records[place + 1]);
    return true;
  }

  /** Keeps what has been found since the lists had these lengths. */
  keep(
    owner: number,
    start: Frontier,
    { entries, exits }: Findings,
    entryCount: number,
    exitCount: number,
  ): void {
    const records = this.#records;
    const place = records.length;
    if (entries.length - entryCount > this.#mostEntries) {
      entries.moveDistinct(entryCount, entryCount);
      this.#mostEntries = Math.max(this.#mostEntries, 2 * (entries.length - entryCount));
    }
    exits.moveDistinct(exitCount, exitCount);
    records.push(entries.length - entryCount);
    records.push(exits.length - exitCount);
    records.append(entries.items, entryCount, entries.length);
    records.append(exits.items, exitCount, exits.length);
    this.#places.set(owner, start, place);
    this.#meter.retain(PASSAGE_BYTES + 8 * (records.length - place), this.#isShared);
  }
}
