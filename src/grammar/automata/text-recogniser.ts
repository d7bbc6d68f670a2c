import type { RuleSet } from '../ir/rule-set.ts';
import { compileForText } from './compile.ts';
import type { State } from './earley/frame.ts';
import { Tracker } from './memory/tracker.ts';

/** The parser is closed, and the work limit checked, after each stretch of this many bytes. */
const STRETCH_BYTES = 16;

/** Matches whole texts against one grammar, with no vocabulary. */
export class TextRecogniser {
  readonly #tracker = new Tracker();
  readonly #start: State;

  constructor(ruleSet: RuleSet) {
    this.#start = this.#tracker.start(compileForText(this.#tracker.pool, ruleSet));
  }

  get bytes(): number {
    return this.#tracker.pool.meter.bytes;
  }

  /** Whether `text` is a whole sentence, or the start of one. */
  accepts(text: string, extent: 'whole' | 'start' = 'whole'): boolean {
    if (!text.isWellFormed()) return false;
    const { meter } = this.#tracker.pool;
    const bytes = new TextEncoder().encode(text);
    let state = this.#start;
    meter.startText();
    for (let at = 0; at < bytes.length; at += STRETCH_BYTES) {
      meter.allowFor(STRETCH_BYTES);
      const next = this.#tracker.after(state, bytes.subarray(at, at + STRETCH_BYTES));
      if (!next) return false;
      state = next;
    }
    return extent === 'start' || state.ends;
  }
}
