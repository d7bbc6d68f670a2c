import { NO_ITEMS, State, type Item } from '../earley/frame.ts';
import { needsClosure, Recogniser } from '../earley/recogniser.ts';
import { listOf } from '../../ir/list-of.ts';
import type { Mark, Term } from '../terms/term.ts';
import { TermPool } from '../terms/term-pool.ts';
import { Endings } from './endings.ts';
import { Memory } from './memory.ts';
import { joined, NO_STRANDS, passMarks, Thread, type Strand } from './threads.ts';

const THREAD_BYTES = 500;
/** A byte of a value that is remembered: its reading, its traces, and its share of the verdicts. */
const REMEMBERED_BYTE_BYTES = 100;

/**
 * Follows text through a grammar whose values may not repeat. The recogniser stops at marks as it does at token
 * references, and this passes them, keeping a memory beside each of the recogniser's states. Outside every scope,
 * its states are the recogniser's own.
 */
export class Tracker {
  readonly pool: TermPool;
  readonly recogniser: Recogniser;
  readonly endings: Endings;
  readonly #blank = new Memory();

  constructor(pool = new TermPool()) {
    this.pool = pool;
    this.recogniser = new Recogniser(pool);
    this.endings = new Endings(this.recogniser);
  }

  start(term: Term): State {
    const state = this.recogniser.start(term);
    return this.#withMemory(state, this.#blank) ?? state;
  }

  /** After one or more bytes. Undefined if no sentence goes on that way. */
  after(state: State, bytes: Uint8Array): State | undefined {
    return this.close(this.scan(state, bytes, 0, bytes.length));
  }

  threadsOf(state: State): readonly Thread[] {
    return state.threads ?? listOf(new Thread(state, this.#blank, false));
  }

  /** The state's index in the recogniser's `states`. Threaded states are many, so only those asked for are kept. */
  keep(state: State): number {
    if (state.threads && state.id < 0) {
      state.id = this.recogniser.states.push(state) - 1;
      let bytes = 0;
      for (const { memory } of state.threads)
        bytes += THREAD_BYTES * (memory.isReading ? 1 + memory.depth : 1);
      this.pool.meter.retain(bytes + REMEMBERED_BYTE_BYTES);
    }
    return state.id;
  }

  /** The strands after the bytes from `from` up to `to`, ready for `close`. */
  scan(state: State, bytes: Uint8Array, from: number, to: number): readonly Strand[] {
    const threads = this.threadsOf(state);
    let strands = to - from > 1 ? this.#run(threads, bytes, from, to) : undefined;
    if (strands) return strands;
    strands = NO_STRANDS;
    for (const thread of threads)
      strands = this.#step(thread.state.parts, thread.memory, bytes[from], strands);
    for (let i = from + 1; i < to && strands.length > 0; i++) strands = this.#stepOn(strands, bytes[i]);
    return strands;
  }

  close(strands: readonly Strand[]): State | undefined {
    const { recogniser } = this;
    if (strands.length === 1) return this.#withMemory(recogniser.close(strands[0].items), strands[0].memory);
    const threads = listOf<Thread>();
    for (const { items, memory } of strands)
      passMarks(recogniser, new Thread(recogniser.close(items), memory, false), threads);
    return this.#gather(threads);
  }

  /** Most tokens lie within a key or a string, and are read in one go. */
  #run(
    threads: readonly Thread[],
    bytes: Uint8Array,
    from: number,
    to: number,
  ): readonly Strand[] | undefined {
    let strands = NO_STRANDS;
    for (const { state, memory } of threads) {
      const items = this.recogniser.stepRun(state.parts, bytes, from, to);
      if (!items) return undefined;
      this.pool.meter.spend(strands.length + memory.workPerByte);
      if (items.length > 0) strands = joined(strands, items, Memory.afterRun(memory, bytes, from, to));
    }
    return strands;
  }

  /** Between bytes, the parser is needed only where a part may have ended. */
  #stepOn(strands: readonly Strand[], byte: number): readonly Strand[] {
    const { recogniser } = this;
    let next = NO_STRANDS;
    for (const { items, memory } of strands) {
      if (needsClosure(items)) next = this.#stepPastMarks(recogniser.close(items), memory, byte, next);
      else {
        next = this.#step(items, memory, byte, next);
        for (const { rest, frame } of items)
          if (rest.nullable) next = this.#stepPastMarks(recogniser.resume(frame), memory, byte, next);
      }
    }
    return next;
  }

  #stepPastMarks(state: State, memory: Memory, byte: number, strands: readonly Strand[]): readonly Strand[] {
    strands = this.#step(state.parts, memory, byte, strands);
    for (const { rest, frame } of state.marks) {
      if (rest.payload === 'end' && memory.repeats) continue;
      strands = this.#stepPastMarks(
        this.recogniser.resume(frame),
        memory.past(rest.payload as Mark),
        byte,
        strands,
      );
    }
    return strands;
  }

  #step(parts: readonly Item[], memory: Memory, byte: number, strands: readonly Strand[]): readonly Strand[] {
    const items = this.recogniser.step(parts, byte);
    if (items.length === 0) return strands;
    this.pool.meter.spend(strands.length + memory.workPerByte);
    return joined(strands, items, Memory.after(memory, byte));
  }

  #withMemory(state: State, memory: Memory): State | undefined {
    if (memory === this.#blank && state.marks.length === 0) return state;
    if (memory.states?.has(state)) return memory.states.get(state);
    const threads = listOf<Thread>();
    passMarks(this.recogniser, new Thread(state, memory, false), threads);
    const gathered = this.#gather(threads);
    if (!memory.isReading) (memory.states ??= new Map()).set(state, gathered);
    return gathered;
  }

  #gather(candidates: readonly Thread[]): State | undefined {
    const { isLive } = this.endings;
    // A copy has no spare capacity.
    const threads = candidates.every(isLive) ? candidates.slice() : candidates.filter(isLive);
    if (threads.length === 0) return undefined;
    let { parts, tokens, ends } = threads[0].state;
    for (let i = 1; i < threads.length; i++) {
      const { state } = threads[i];
      parts = parts.concat(state.parts);
      if (state.tokens.length > 0) tokens = tokens.concat(state.tokens);
      ends ||= state.ends;
    }
    return new State(parts, tokens, NO_ITEMS, ends, threads);
  }
}
