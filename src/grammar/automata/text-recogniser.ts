import type { RuleSet } from '../ir/rule-set.ts';
import { compileForText } from './compile.ts';
import { Recogniser } from './earley/recogniser.ts';
import type { State } from './earley/frame.ts';

/** The parser is closed, and the work limit checked, after each stretch of this many bytes. */
const STRETCH_BYTES = 16;

/** Matches whole texts against one grammar, with no vocabulary. */
export class TextRecogniser {
  readonly #recogniser = new Recogniser();
  readonly #start: State;

  constructor(ruleSet: RuleSet) {
    this.#start = this.#recogniser.start(compileForText(this.#recogniser.pool, ruleSet));
  }

  get bytes(): number {
    return this.#recogniser.pool.meter.bytes;
  }

  /** Whether `text` is a whole sentence, or the start of one. */
  accepts(text: string, extent: 'whole' | 'start' = 'whole'): boolean {
    if (!text.isWellFormed()) return false;
    const recogniser = this.#recogniser;
    const bytes = new TextEncoder().encode(text);
    let state = this.#start;
    recogniser.pool.meter.startText();
    for (let at = 0; at < bytes.length; at += STRETCH_BYTES) {
      recogniser.pool.meter.allowFor(STRETCH_BYTES);
      const items = recogniser.scan(state, bytes.subarray(at, at + STRETCH_BYTES));
      if (items.length === 0) return false;
      state = recogniser.close(items);
    }
    return extent === 'start' || state.ends;
  }
}
