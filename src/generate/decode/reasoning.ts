import type { CloseInTime } from './close-in-time.ts';
import { forbid, withTokens } from '../sampling/mask-bits.ts';
import { ReasoningText } from './reasoning-text.ts';
import type { ReasoningTokens } from './reasoning-tokens.ts';

export interface ReasoningOptions {
  /** Whether the prompt has opened the block. */
  isOpen: boolean;
  /** The most tokens that the model may write inside it. */
  budget: number;
  /** Whether the output may end inside it, with no answer. */
  mayEnd: boolean;
  /** A token that starts a call, and thereby ends the block without its marker. */
  callOpener: number | undefined;
  /** Holds the room that the answer needs. */
  closeInTime: CloseInTime | undefined;
}

/** The free block at the start of a reply. The answer's constraint sees none of its tokens. */
export class Reasoning {
  /** Whether it was closed only to leave room for the answer. */
  wasHurried = false;
  readonly #tokens: ReasoningTokens;
  readonly #options: ReasoningOptions;
  readonly #text: ReasoningText;
  #phase: 'undecided' | 'opening' | 'inside' | 'closing' | 'over' = 'undecided';
  /** The rest of a marker. */
  #forced: number[] = [];
  #tokensInside = 0;

  /** Undefined if the limit has no room for the markers beside the answer. */
  static start(tokens: ReasoningTokens, options: ReasoningOptions): Reasoning | undefined {
    const markers = (options.isOpen ? 0 : tokens.open.length) + tokens.close.length + tokens.gap.length;
    return options.closeInTime?.lend(markers) === false ? undefined : new Reasoning(tokens, options);
  }

  private constructor(tokens: ReasoningTokens, options: ReasoningOptions) {
    this.#tokens = tokens;
    this.#options = options;
    this.#text = new ReasoningText(tokens.style.close);
    if (options.isOpen) this.#goOnInside();
    // An opener of ordinary text cannot be told from an answer that starts alike, so it is not left open to choice.
    else if (!tokens.hasOwnOpener) this.#force('opening', tokens.open);
  }

  get isOver(): boolean {
    return this.#phase === 'over';
  }

  /** The token that must come next, if one must. */
  get forcedToken(): number | undefined {
    return this.#forced.at(0);
  }

  mask(answerMask: () => Uint32Array): Uint32Array {
    const { open, mask, endlessMask, straddlers } = this.#tokens;
    if (this.#phase === 'undecided') return withTokens(answerMask(), [open[0]]);
    const { mayEnd, callOpener } = this.#options;
    const allowed = withTokens(mayEnd ? mask : endlessMask, callOpener === undefined ? [] : [callOpener]);
    for (const [id, text] of straddlers) if (this.#text.overruns(text)) forbid(allowed, id);
    return allowed;
  }

  /** Whether the next token belongs to the block. If not, the block is over. */
  claims(token: number): boolean {
    const { open, close, gap } = this.#tokens;
    // Inside the block, room for one more token is held already.
    if (this.#phase === 'inside' && token === this.#options.callOpener)
      this.#leave(1 + close.length + gap.length);
    else if (this.#phase === 'undecided' && token === open[0]) this.#force('opening', open);
    else if (this.#phase === 'undecided') this.#leave(open.length + close.length + gap.length);
    return !this.isOver;
  }

  /** Takes a token that it has claimed, and returns the reasoning that is now certain. */
  push(bytes: Uint8Array): string {
    const delta = this.#phase === 'opening' || this.#text.isClosed ? '' : this.#text.push(bytes);
    if (this.#phase !== 'inside') {
      this.#forced.shift();
      if (this.#forced.length === 0 && this.#phase === 'opening') this.#goOnInside();
      else if (this.#forced.length === 0) this.#phase = 'over';
    } else if (this.#text.isClosed) {
      const { close, gap } = this.#tokens;
      this.#options.closeInTime?.takeBack(close.length + (this.#text.hasGap ? gap.length : 0));
      this.#force('closing', this.#text.hasGap ? [] : gap);
    } else {
      this.#tokensInside++;
      this.#goOnInside();
    }
    return delta;
  }

  flush(): string {
    return this.#text.flush();
  }

  /** Takes room for one more token, or closes the block. */
  #goOnInside(): void {
    const { budget, closeInTime } = this.#options;
    const isSpent = this.#tokensInside >= budget;
    this.wasHurried = !isSpent && closeInTime?.lend(1) === false;
    if (isSpent || this.wasHurried) this.#force('closing', [...this.#tokens.close, ...this.#tokens.gap]);
    else this.#phase = 'inside';
  }

  #leave(unusedTokens: number): void {
    this.#phase = 'over';
    this.#options.closeInTime?.takeBack(unusedTokens);
  }

  #force(phase: 'opening' | 'closing', tokens: readonly number[]): void {
    this.#forced = [...tokens];
    this.#phase = tokens.length > 0 ? phase : 'over';
  }
}
