import type { Frame, Item, State } from '../earley/frame.ts';
import type { Recogniser } from '../earley/recogniser.ts';
import { nextBytes } from '../terms/bytes.ts';
import { isInFreeString, opensFreeString } from '../terms/room.ts';
import { TermKind } from '../terms/term.ts';
import { Memory, type Seen } from './memory.ts';
import { closeStrands, stepThreads, type Thread } from './threads.ts';

/** A separator and a bullet are at most this many parts. */
const MOST_PARTS_BEFORE_VALUE = 3;
/** How many parts and marks ahead a string is looked for. */
const SIGHT = 6;
const STATE_ENTRY_BYTES = 300;
const WORK_PER_PLACE = 20;

const isBlank = (byte: number): boolean => byte <= 0x20;

interface Place {
  readonly thread: Thread;
  readonly key: string;
  readonly previous: Place | undefined;
}

/**
 * Tells whether a thread can be finished without a repeat. Only the value under way, or the next, is searched for:
 * the front end has seen to it that there are enough values for those that must come later.
 */
export class Endings {
  readonly #recogniser: Recogniser;
  readonly #nextBytes = new Map<State, Uint8Array>();
  readonly #ample = new Map<Frame, boolean>();

  constructor(recogniser: Recogniser) {
    this.#recogniser = recogniser;
  }

  /** Whether one of the thread's parts is a separator after which no value may be left. */
  mayRunOut({ state, memory }: Thread): boolean {
    return memory.isSpent && state.parts.some((part) => this.#leadsOnlyToValue(part));
  }

  readonly isLive = (thread: Thread): boolean => {
    const { state, memory } = thread;
    if (memory.doubted) return state.parts.some(this.#isAmple) || this.#search(thread, memory.doubted);
    const needsValue = memory.isSpent && state.parts.every((part) => this.#leadsOnlyToValue(part));
    return !needsValue || this.#search(thread, memory);
  };

  /** Whether a string with endlessly many values may come before any value under way ends. Then all can be new. */
  readonly #isAmple = (part: Item): boolean => this.#seesFreeString(part, SIGHT);

  #seesFreeString({ rest, frame }: Item, sight: number): boolean {
    const recogniser = this.#recogniser;
    if (isInFreeString(recogniser.pool, rest) || opensFreeString(recogniser.pool, rest)) return true;
    let isAmple = this.#ample.get(frame);
    if (rest.payload === 'end' || (isAmple === undefined && sight === 0)) return false;
    if (isAmple === undefined) {
      const { parts, marks } = recogniser.resume(frame);
      const sees = (item: Item): boolean => this.#seesFreeString(item, sight - 1);
      isAmple = marks.some(sees) || parts.some(sees);
      if (isAmple || sight === SIGHT) this.#ample.set(frame, isAmple);
    }
    return isAmple;
  }

  #leadsOnlyToValue({ rest, frame }: Item, partsLeft = MOST_PARTS_BEFORE_VALUE): boolean {
    if (partsLeft === 0 || rest.kind === TermKind.Menu) return false;
    const { marks, parts } = this.#recogniser.resume(frame);
    return (
      marks.every((mark) => typeof mark.rest.payload === 'object') &&
      parts.every((part) => this.#leadsOnlyToValue(part, partsLeft - 1))
    );
  }

  /** Depth first, for a text that is no longer the start of an earlier value. It is seldom more than a byte away. */
  #search(start: Thread, { seen, depth }: Memory): boolean {
    const { verdicts } = seen as Seen;
    const visited = new Set<string>();
    const waiting: Place[] = [];
    const succeeds = (thread: Thread, previous?: Place): boolean => {
      const scope = Memory.at(thread.memory, depth);
      if (!scope || scope.seen !== seen) return true;
      if (scope.reading && !scope.reading.mayRepeat) return this.isLive(thread);
      if (scope.reading && thread.state.parts.some(this.#isAmple)) return true;
      const key = `${thread.state.id} ${scope.reading?.outlook}`;
      this.#recogniser.pool.meter.spend(WORK_PER_PLACE + (key.length >> 3));
      const verdict = verdicts.get(key);
      if (verdict === undefined && visited.size < visited.add(key).size)
        waiting.push({ thread, key, previous });
      return verdict === true;
    };

    if (succeeds(start)) return true;
    for (let place = waiting.pop(); place; place = waiting.pop()) {
      const isAfterBlank = Memory.at(place.thread.memory, depth)?.reading?.isAfterBlank ?? false;
      for (const byte of this.#bytesToTry(place.thread.state, isAfterBlank)) {
        const next = closeStrands(this.#recogniser, stepThreads(this.#recogniser, [place.thread], byte));
        if (!next.some((thread) => succeeds(thread, place))) continue;
        for (let on: Place | undefined = place; on; on = on.previous) verdicts.set(on.key, true);
        return true;
      }
    }
    for (const key of visited) verdicts.set(key, false);
    return false;
  }

  /** A second blank that means nothing leads nowhere new, unless the layout insists on it. */
  #bytesToTry(state: State, isAfterBlank: boolean): Uint8Array {
    const { pool } = this.#recogniser;
    let bytes = this.#nextBytes.get(state);
    if (!bytes) {
      this.#nextBytes.set(state, (bytes = nextBytes(pool, state.parts)));
      pool.meter.hold(STATE_ENTRY_BYTES + bytes.length, false);
    }
    return isAfterBlank && !bytes.every(isBlank) ? bytes.filter((byte) => !isBlank(byte)) : bytes;
  }
}
