import { afterByte, firstByte } from '../automata/bytes.ts';
import { edgesOf } from '../automata/derivatives.ts';
import type { Frame } from '../automata/frames.ts';
import type { Recogniser, State } from '../automata/recogniser.ts';
import type { Term } from '../automata/term.ts';
import { Frontier } from './frontier.ts';
import { Splitter } from './splitter.ts';
import type { TokenSet } from './token-set.ts';
import type { TokenTable } from './token-table.ts';

/** Parts are followed one parse at a time, which only a very ambiguous grammar makes this many. */
const MOST_VISITS = 3000;

/** Finds the text tokens that a state allows, by passing the vocabulary from part to part. */
export class TextTokens {
  readonly #tokens: TokenTable;
  readonly #recogniser: Recogniser;
  readonly #splitter: Splitter;
  readonly #root = new Frontier([0]);
  #stamp = 0;
  #sets = new Set<TokenSet>();
  #visits: [State, Frontier][] = [];

  constructor(tokens: TokenTable, recogniser: Recogniser) {
    this.#tokens = tokens;
    this.#recogniser = recogniser;
    this.#splitter = new Splitter(tokens, recogniser.pool);
  }

  /** None of the sets is empty. */
  allowedIn(start: State): TokenSet[] {
    this.#stamp++;
    this.#sets = new Set();
    this.#visits = [[start, this.#root]];
    for (const [state, frontier] of this.#visits) {
      if (this.#visits.length > MOST_VISITS) return this.#walkWithParser(start);
      for (const { rest, frame } of state.parts) {
        if (rest.narrow) this.#spell(rest, frame, frontier);
        else {
          const { inside, exits } = this.#splitter.split(rest, frontier);
          if (inside) this.#sets.add(inside);
          if (!exits) continue;
          this.#reach(exits);
          this.#leave(frame, exits);
        }
      }
    }
    return [...this.#sets];
  }

  /** Narrow parts seldom recur, so they go byte by byte, through frontiers that do. */
  #spell(part: Term, frame: Frame, frontier: Frontier): void {
    const { pool } = this.#recogniser;
    const { trie } = this.#tokens;
    let byte = 0;
    for (const { from, to } of edgesOf(pool, part)) {
      for (byte = Math.max(byte, firstByte(from)); byte <= firstByte(to); byte++) {
        const child = frontier.child(byte, trie, pool.meter);
        const rest = child ? afterByte(pool, part, byte) : pool.nothing;
        if (!child || rest === pool.nothing) continue;
        this.#reach(child);
        if (rest.nullable) this.#leave(frame, child);
        this.#spell(rest, frame, child);
      }
    }
  }

  #reach(frontier: Frontier): void {
    const tokens = frontier.tokens(this.#tokens.trie);
    if (tokens.length > 0) this.#sets.add(tokens);
  }

  #leave(frame: Frame, frontier: Frontier): void {
    const state = this.#recogniser.resume(frame);
    if (frontier.stamp !== this.#stamp) {
      frontier.stamp = this.#stamp;
      frontier.visitors = [state];
    } else if (frontier.visitors.includes(state)) return;
    else frontier.visitors.push(state);
    this.#visits.push([state, frontier]);
  }

  /** Follows all parses together, which is slower but never exponential. */
  #walkWithParser(start: State): TokenSet[] {
    const recogniser = this.#recogniser;
    const { byte, depth, end, firstToken, tokens } = this.#tokens.trie;
    const transitions = new Map<number, State | null>();
    const states = [start];
    const ids: number[] = [];
    for (let node = 1; node < byte.length;) {
      const before = states[depth[node] - 1];
      const key = 256 * before.id + byte[node];
      let state = transitions.get(key);
      if (state === undefined) {
        const items = recogniser.scan(before, byte.subarray(node, node + 1));
        transitions.set(key, (state = items.length > 0 ? recogniser.close(items) : null));
      }
      if (state) {
        states[depth[node]] = state;
        for (let i = firstToken[node++]; i < firstToken[node]; i++) ids.push(tokens[i]);
      } else node = end[node];
    }
    return ids.length > 0 ? [ids] : [];
  }
}
