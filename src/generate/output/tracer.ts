import type { Vocabulary } from '../../grammar/index.ts';
import { verbatimDecoder } from '../../grammar/vocabulary/utf8.ts';
import type { ChosenToken } from './chosen-token.ts';
import { allows, countAllowed } from '../sampling/mask-bits.ts';
import type { Choice, Step } from '../../request/step.ts';

const FAVOURITES = 5;
/** So that there is something to branch to, however far the model is from the grammar. */
const BEST_ALLOWED = 3;
/** The most bytes of a character that can be waiting for the rest. */
const LONGEST_UNFINISHED = 3;

/** Records how each token of one output came about. */
export class Tracer {
  readonly steps: Step[] = [];
  readonly #vocabulary: Vocabulary;
  readonly #decoder = verbatimDecoder();
  #tail: number[] = [];
  #sentCount = 0;
  #readLength = 0;

  constructor(vocabulary: Vocabulary) {
    this.#vocabulary = vocabulary;
  }

  record({ id, origin, phase, triggerText, offer }: ChosenToken): void {
    const piece = this.#pieceOf(id);
    const choice = offer && this.#choiceOf(id, offer);
    const isOverruled =
      (origin === 'chosen' || origin === 'revised') && choice?.candidates[0].allowed === false;
    const readLength = triggerText?.length ?? this.#readLength;
    this.steps.push({
      ...piece,
      origin: isOverruled ? 'overruled' : origin,
      phase,
      readLength,
      ...(choice && { choice }),
    });
    if (phase === 'constrained') this.#readLength = readLength + piece.text.length;
    this.#tail = [...this.#tail, ...this.#vocabulary.bytesOf(id)].slice(-LONGEST_UNFINISHED);
  }

  /** The steps since the last call. */
  readNew(): Step[] {
    const unsent = this.steps.slice(this.#sentCount);
    this.#sentCount = this.steps.length;
    return unsent;
  }

  #choiceOf(token: number, { odds, mask }: NonNullable<ChosenToken['offer']>): Choice {
    const listed = [...odds.top(FAVOURITES), ...odds.top(BEST_ALLOWED, mask), { token }];
    const candidates = [...new Set(listed.map((entry) => entry.token))].map((id) => ({
      ...this.#pieceOf(id),
      probability: Math.exp(odds.logprobOf(id)),
      allowed: allows(mask, id),
    }));
    return { candidates, allowedCount: countAllowed(mask), vocabularySize: this.#vocabulary.size };
  }

  /** The token as it would read if it came next. */
  #pieceOf(id: number): Pick<Step, 'id' | 'text' | 'bytes' | 'special'> {
    const vocabulary = this.#vocabulary;
    const bytes = vocabulary.bytesOf(id);
    const decoder = this.#decoder;
    let text = decoder.decode(bytes);
    const isPart = text.includes('\uFFFD');
    if (isPart) {
      decoder.decode(Uint8Array.from(this.#tail), { stream: true });
      text = decoder.decode(bytes, { stream: true });
      decoder.decode();
    }
    const special = vocabulary.isEnd(id) ? 'end' : vocabulary.isControl(id) ? 'control' : undefined;
    return { id, text, ...(isPart && { bytes: [...bytes] }), ...(special && { special }) };
  }
}
