import { listOf } from '../../ir/list-of.ts';
import type { Item, State } from '../earley/frame.ts';
import type { Recogniser } from '../earley/recogniser.ts';
import type { Mark } from '../terms/term.ts';
import { Memory } from './memory.ts';

/** The parses that remember the same. The state's own marks have been passed, by other threads. */
export class Thread {
  readonly state: State;
  readonly memory: Memory;
  /** Whether it has written a repeat. Such a thread is followed only to find the tokens that it must not add to a mask. */
  readonly hasRepeated: boolean;

  constructor(state: State, memory: Memory, hasRepeated: boolean) {
    this.state = state;
    this.memory = memory;
    this.hasRepeated = hasRepeated;
  }
}

/** A thread just after a byte, before the parser has looked at what can follow. */
export interface Strand {
  readonly items: readonly Item[];
  readonly memory: Memory;
  readonly hasRepeated: boolean;
}

export const NO_STRANDS: readonly Strand[] = listOf();

/** Adds to the strand that remembers the same, so that parses go on as one wherever they can. */
export function joined(
  strands: readonly Strand[],
  items: readonly Item[],
  memory: Memory,
  hasRepeated = false,
): readonly Strand[] {
  if (items.length === 0) return strands;
  const strand = { items, memory, hasRepeated };
  if (strands.length === 0) return listOf(strand);
  for (let i = 0; i < strands.length; i++) {
    if (strands[i].hasRepeated === hasRepeated && Memory.equal(strands[i].memory, memory))
      return strands.with(i, { ...strand, items: strands[i].items.concat(items) });
  }
  return strands.length === 1 ? listOf(strands[0], strand) : [...strands, strand];
}

export function stepThreads(
  recogniser: Recogniser,
  threads: readonly Thread[],
  byte: number,
): readonly Strand[] {
  let strands = NO_STRANDS;
  for (const { state, memory, hasRepeated } of threads) {
    const items = recogniser.step(state.parts, byte);
    if (items.length === 0) continue;
    recogniser.pool.meter.spend(1 + strands.length + memory.workPerByte);
    strands = joined(strands, items, Memory.after(memory, byte), hasRepeated);
  }
  return strands;
}

export function closeStrands(
  recogniser: Recogniser,
  strands: readonly Strand[],
  keepsRepeats = false,
): Thread[] {
  const threads = listOf<Thread>();
  for (const { items, memory, hasRepeated } of strands)
    passMarks(recogniser, new Thread(recogniser.close(items), memory, hasRepeated), threads, keepsRepeats);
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
    const next = new Thread(recogniser.resume(frame), memory.past(mark), hasRepeated);
    passMarks(recogniser, next, threads, keepsRepeats);
  }
}
