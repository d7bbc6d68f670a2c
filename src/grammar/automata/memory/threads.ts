import type { Item, State } from '../earley/frame.ts';
import type { Recogniser } from '../earley/recogniser.ts';
import type { Mark } from '../terms/term.ts';
import { Memory } from './memory.ts';

/** The parses that remember the same. The state's own marks have been passed, by other threads. */
export interface Thread {
  readonly state: State;
  readonly memory: Memory;
  /** Whether it has written a repeat. Such a thread is followed only to find the tokens that it must not add to a mask. */
  readonly hasRepeated: boolean;
}

/** A thread just after a byte, before the parser has looked at what can follow. */
export interface Strand {
  readonly items: Item[];
  readonly memory: Memory;
  readonly hasRepeated: boolean;
}

/** Adds to the strand that remembers the same, so that parses go on as one wherever they can. */
export function join(strands: Strand[], items: Item[], memory: Memory, hasRepeated = false): void {
  if (items.length === 0) return;
  const same = strands.find(
    (strand) => strand.hasRepeated === hasRepeated && Memory.equal(strand.memory, memory),
  );
  if (same) for (const item of items) same.items.push(item);
  else strands.push({ items, memory, hasRepeated });
}

export function stepThreads(recogniser: Recogniser, threads: readonly Thread[], byte: number): Strand[] {
  const strands: Strand[] = [];
  for (const { state, memory, hasRepeated } of threads) {
    const items = recogniser.step(state.parts, byte, []);
    if (items.length === 0) continue;
    recogniser.pool.meter.spend(1 + strands.length + memory.workPerByte);
    join(strands, items, Memory.after(memory, byte), hasRepeated);
  }
  return strands;
}

export function closeStrands(
  recogniser: Recogniser,
  strands: readonly Strand[],
  keepsRepeats = false,
): Thread[] {
  const threads: Thread[] = [];
  for (const { items, memory, hasRepeated } of strands)
    passMarks(recogniser, { state: recogniser.close(items), memory, hasRepeated }, threads, keepsRepeats);
  return threads;
}

/** Adds a thread, and those that go on from its marks. */
export function passMarks(
  recogniser: Recogniser,
  thread: Thread,
  threads: Thread[],
  keepsRepeats = false,
): void {
  const { state, memory } = thread;
  if (state.ends || state.parts.length + state.tokens.length > 0) threads.push(thread);
  for (const { rest, frame } of state.marks) {
    const mark = rest.payload as Mark;
    const hasRepeated = thread.hasRepeated || (mark === 'end' && memory.repeats);
    if (hasRepeated && !keepsRepeats) continue;
    const next = { state: recogniser.resume(frame), memory: afterMark(memory, mark), hasRepeated };
    passMarks(recogniser, next, threads, keepsRepeats);
  }
}

function afterMark(memory: Memory, mark: Mark): Memory {
  if (mark === 'open') return memory.open();
  if (mark === 'close') return memory.outer as Memory;
  return mark === 'end' ? memory.end() : memory.begin(mark);
}
