import { afterByte } from './bytes.ts';
import { Closure } from './closure.ts';
import { Frames, type Frame, type Item } from './frames.ts';
import { Kind, type Term } from './term.ts';
import { TermPool } from './term-pool.ts';
import { TupleInterner } from './tuple-interner.ts';

/** A position in a grammar from which some sentence can be finished. Equal positions are one object. */
export interface State {
  readonly id: number;
  /** The regular parts that can match next, each with what follows it. */
  readonly parts: readonly Item[];
  /** Likewise for token references. */
  readonly tokens: readonly Item[];
  /** Whether the text so far is a sentence. */
  readonly ends: boolean;
}

const STATE_BYTES = 200;
const ITEM_BYTES = 48;

/** An Earley recogniser over lazy automata. It serves every grammar that is compiled into its pool. */
export class Recogniser {
  readonly pool = new TermPool();
  readonly states: State[] = [];
  readonly #frames = new Frames(this.pool.meter, this.pool.empty);
  readonly #keys = new TupleInterner();
  readonly #resumed = new Map<Frame, State>();
  #closures = 0;

  start(term: Term): State {
    return this.close([{ rest: term, frame: this.#frames.end }]);
  }

  /** The state once a part has matched. */
  resume(frame: Frame): State {
    let state = this.#resumed.get(frame);
    if (!state) this.#resumed.set(frame, (state = this.close([{ rest: this.pool.empty, frame }])));
    return state;
  }

  close(seeds: readonly Item[]): State {
    const { drafts, ends } = new Closure(this.pool, ++this.#closures, seeds);
    const all = [...drafts.values()];
    this.#frames.settle(all);
    const items: Item[] = [];
    for (const { term, result } of all)
      if (term.kind !== Kind.Call) items.push({ rest: term, frame: result as Frame });
    return this.intern(items, ends);
  }

  /** Each item's `rest` is a different part or token reference. */
  intern(items: Item[], ends: boolean): State {
    if (items.length > 1) items.sort((a, b) => a.rest.id - b.rest.id);
    this.#keys.push(Number(ends));
    for (const { rest, frame } of items) this.#keys.push(rest.id).push(frame.id);
    const id = this.#keys.intern();
    if (id < this.states.length) return this.states[id];
    const parts = items.filter(({ rest }) => rest.kind !== Kind.Token);
    const tokens = items.filter(({ rest }) => rest.kind === Kind.Token);
    this.states.push({ id, parts, tokens, ends });
    this.pool.meter.retain(STATE_BYTES + ITEM_BYTES * items.length);
    return this.states[id];
  }

  /** The items after at least one byte of text, ready for `close`. None if the text does not fit. */
  scan(state: State, bytes: Uint8Array): Item[] {
    let items = this.#step(state.parts, bytes[0]);
    for (let i = 1; i < bytes.length && items.length > 0; i++)
      items = this.#step(this.#partsAfter(items), bytes[i]);
    return items;
  }

  /** Between bytes, the parser is needed only where a part may have ended. */
  #partsAfter(items: Item[]): readonly Item[] {
    const finished = items.filter(({ rest }) => rest.nullable);
    if (finished.length === 0) return items;
    if (finished.length > 1) return this.close(items).parts;
    return items.concat(this.resume(finished[0].frame).parts);
  }

  #step(items: readonly Item[], byte: number): Item[] {
    const stepped: Item[] = [];
    for (const { rest, frame } of items) {
      const after = afterByte(this.pool, rest, byte);
      if (after !== this.pool.nothing) stepped.push({ rest: after, frame });
    }
    return stepped;
  }
}
