import type { State } from '../earley/frame.ts';
import type { Domain } from '../../ir/expression.ts';
import type { Mark } from '../terms/term.ts';
import { Reading } from './reading.ts';
import type { Traces } from './traces.ts';

const WORK_PER_SCOPE = 4;
const ONE_BYTE = new Uint8Array(1);

/** The values of one scope so far, the newest first. */
export class Seen {
  readonly count: number;
  /** At least this many more can be written, wherever one of these came from. */
  readonly spare: number;
  readonly needed: number;
  /** The most bytes that one of them took. */
  readonly longest: number;
  readonly #newest: Reading;
  readonly #previous: Seen | undefined;
  /** Further back, so that any earlier one is a logarithmic number of steps away (Myers's skew-binary jumps). */
  readonly #jump: Seen;
  #traces: Traces | undefined = undefined;
  #verdicts: Map<string, boolean> | undefined = undefined;

  constructor(newest: Reading, domain: Domain, previous: Seen | undefined) {
    this.#newest = newest;
    this.#previous = previous;
    this.count = 1 + (previous?.count ?? 0);
    this.spare = Math.min(domain.size() - this.count, (previous?.spare ?? Infinity) - 1);
    this.needed = domain.needed;
    this.longest = Math.max(newest.length, previous?.longest ?? 0);
    const near = previous ?? this;
    const far = previous ? previous.#jump : this;
    this.#jump = previous && near.count - far.count === far.count - far.#jump.count ? far.#jump : near;
  }

  /** Left until the next value begins, since a number or a plain YAML string may end at each of its bytes. */
  get traces(): Traces {
    return (this.#traces ??= this.#newest.leaveTraces(this.count));
  }

  /** For `Endings`: the places from which a new value is known to be within reach, or not. */
  get verdicts(): Map<string, boolean> {
    return (this.#verdicts ??= new Map());
  }

  has({ value }: Reading): boolean {
    return this.traces.countsOf(value).some((count) => Seen.#at(this, count).#newest.value === value);
  }

  static #at(seen: Seen, count: number): Seen {
    while (seen.count > count) seen = seen.#jump.count >= count ? seen.#jump : (seen.#previous as Seen);
    return seen;
  }

  static equal(a: Seen | undefined, b: Seen | undefined): boolean {
    for (; a !== b; a = a.#previous, b = b.#previous)
      if (!a || !b || a.count !== b.count || a.#newest.value !== b.#newest.value) return false;
    return true;
  }
}

/** What one way of parsing the text remembers: a stack of the scopes that are open. It never changes. */
export class Memory {
  /** Undefined outside every scope. */
  readonly outer: Memory | undefined;
  readonly depth: number;
  readonly seen: Seen | undefined;
  /** The value that is under way in this scope, and where it is from. */
  readonly reading: Reading | undefined;
  readonly domain: Domain | undefined;
  /** Whether a value is under way here or further out, so that each byte makes a new memory. */
  readonly isReading: boolean;
  /** The outermost scope whose value under way may be a repeat. */
  readonly doubted: Memory | undefined;
  /** The most values and the fewest spare ones of any open scope. */
  readonly mostSeen: number;
  readonly leastSpare: number;
  /** For `Tracker`: what each state of the parser comes to with this memory. */
  states: Map<State, State | undefined> | undefined = undefined;
  #inner: Memory | undefined = undefined;

  constructor(outer?: Memory, seen?: Seen, reading?: Reading, domain?: Domain) {
    this.outer = outer;
    this.depth = outer ? outer.depth + 1 : 0;
    this.seen = seen;
    this.reading = reading;
    this.domain = domain;
    this.isReading = reading !== undefined || (outer?.isReading ?? false);
    this.doubted = outer?.doubted ?? (reading?.mayRepeat ? this : undefined);
    this.mostSeen = Math.max(seen?.count ?? 0, outer?.mostSeen ?? 0);
    this.leastSpare = Math.min(seen?.spare ?? Infinity, outer?.leastSpare ?? Infinity);
  }

  get workPerByte(): number {
    return this.isReading ? WORK_PER_SCOPE * this.depth : 0;
  }

  /** Whether this scope is between values, and may have none left. */
  get isSpent(): boolean {
    return !this.reading && this.seen !== undefined && this.seen.spare <= 0;
  }

  /** Whether the value under way would be a repeat if it ended here. */
  get repeats(): boolean {
    const reading = this.reading as Reading;
    return !reading.isNew && (this.seen as Seen).has(reading);
  }

  past(mark: Mark): Memory {
    const { outer, seen, reading, domain } = this;
    if (mark === 'open') return (this.#inner ??= new Memory(this));
    if (mark === 'close') return outer as Memory;
    if (mark === 'end') return new Memory(outer, new Seen(reading as Reading, domain as Domain, seen));
    return new Memory(outer, seen, new Reading(mark.notation, seen?.traces), mark);
  }

  static after(memory: Memory, byte: number): Memory {
    if (!memory.isReading) return memory;
    ONE_BYTE[0] = byte;
    return Memory.afterRun(memory, ONE_BYTE, 0, 1);
  }

  static afterRun(memory: Memory, bytes: Uint8Array, from: number, to: number): Memory {
    const { outer, seen, reading, domain } = memory;
    if (!outer?.isReading)
      return reading ? new Memory(outer, seen, reading.after(bytes, from, to), domain) : memory;
    // A loop, since scopes nest as deep as the output does.
    const scopes: Memory[] = [];
    for (; memory.isReading; memory = memory.outer as Memory) scopes.push(memory);
    for (let scope = scopes.pop(); scope; scope = scopes.pop())
      memory = new Memory(memory, scope.seen, scope.reading?.after(bytes, from, to), scope.domain);
    return memory;
  }

  /** Undefined if fewer scopes are open. */
  static at(memory: Memory | undefined, depth: number): Memory | undefined {
    while (memory && memory.depth > depth) memory = memory.outer;
    return memory?.depth === depth ? memory : undefined;
  }

  /** For memories of one text, in which readings of one length have read the same. */
  static equal(a: Memory | undefined, b: Memory | undefined): boolean {
    for (; a !== b; a = a.outer, b = b.outer) {
      if (!a || !b || a.depth !== b.depth || a.domain !== b.domain) return false;
      if (a.reading?.length !== b.reading?.length || !Seen.equal(a.seen, b.seen)) return false;
    }
    return true;
  }
}
