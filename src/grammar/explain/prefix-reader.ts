import { compileForText } from '../automata/compile.ts';
import { Recogniser } from '../automata/earley/recogniser.ts';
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
  readonly #recogniser = new Recogniser();
  readonly #start: State;

  constructor(ruleSet: RuleSet) {
    this.#start = this.#recogniser.start(compileForText(this.#recogniser.pool, ruleSet));
  }

  /** @throws {GrammarError} past the work limit. */
  read(text: string, from = this.#start): FittingPrefix {
    this.#recogniser.pool.meter.startText();
    const near = this.#readPieces(text.matchAll(STRETCH), from);
    const last = this.#readPieces(text.slice(near.offset).matchAll(/./gsu), near.state);
    return { state: last.state, offset: near.offset + last.offset };
  }

  #readPieces(pieces: Iterable<RegExpMatchArray>, from: State): FittingPrefix {
    const recogniser = this.#recogniser;
    const encoder = new TextEncoder();
    let [state, offset] = [from, 0];
    for (const { 0: piece } of pieces) {
      recogniser.pool.meter.allowFor(piece.length);
      const items = piece.isWellFormed() ? recogniser.scan(state, encoder.encode(piece)) : [];
      if (items.length === 0) break;
      state = recogniser.close(items);
      offset += piece.length;
    }
    return { state, offset };
  }

  expected(state: State): string[] {
    this.#recogniser.pool.meter.startOperation();
    return expectedAt(this.#recogniser.pool, state);
  }
}
