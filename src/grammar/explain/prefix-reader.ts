import { compileForText } from '../automata/compile.ts';
import { Tracker } from '../automata/memory/tracker.ts';
import type { State } from '../automata/earley/frame.ts';
import type { RuleSet } from '../ir/rule-set.ts';
import { expectedAt } from './expected.ts';

export interface FittingPrefix {
  /** After the longest start of the text that fits. */
  state: State;
  /** The length of that start, in UTF-16 units. */
  offset: number;
}

/** Only the stretch in which a text stops fitting is read a character at a time. */
const STRETCH = /.{1,64}/gsu;

/** Runs the engine's own recogniser, so as to say where a text stops fitting. */
export class PrefixReader {
  readonly #tracker = new Tracker();
  readonly #start: State;
  readonly #hasEscapes: boolean;

  constructor(ruleSet: RuleSet) {
    this.#hasEscapes = ruleSet.hasEscapes === true;
    this.#start = this.#tracker.start(compileForText(this.#tracker.pool, ruleSet));
  }

  /** @throws {GrammarError} past the work limit. */
  read(text: string, from = this.#start): FittingPrefix {
    this.#tracker.pool.meter.startText();
    const near = this.#readPieces(text.matchAll(STRETCH), from);
    const last = this.#readPieces(text.slice(near.offset).matchAll(/./gsu), near.state);
    return { state: last.state, offset: near.offset + last.offset };
  }

  #readPieces(pieces: Iterable<RegExpMatchArray>, from: State): FittingPrefix {
    const encoder = new TextEncoder();
    let [state, offset] = [from, 0];
    for (const { 0: piece } of pieces) {
      this.#tracker.pool.meter.allowFor(piece.length);
      const next = piece.isWellFormed() && this.#tracker.after(state, encoder.encode(piece));
      if (!next) break;
      state = next;
      offset += piece.length;
    }
    return { state, offset };
  }

  expected(state: State): string[] {
    this.#tracker.pool.meter.startOperation();
    return expectedAt(this.#tracker.pool, state, this.#hasEscapes);
  }
}
