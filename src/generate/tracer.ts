import type { Vocabulary } from '../grammar/index.ts';
import { verbatimDecoder } from '../matcher/utf8.ts';
import { modelOdds, type ModelOdds } from '../sampling/odds.ts';
import type { Constraint } from './constraint.ts';
import { allows, countAllowed } from './mask-bits.ts';
import type { Choice, Step } from './step.ts';

const FAVOURITES = 5;
/** So that there is something to branch to, however far the model is from the grammar. */
const BEST_ALLOWED = 3;
/** The most bytes of a character that can be waiting for the rest. */
const LONGEST_UNFINISHED = 3;

/** A pass as it was before sampling changed its logits. */
export interface Pass {
  odds: ModelOdds;
  mask: Uint32Array;
}

/** Records how each token of one output came about. It only watches. */
export class Tracer {
  readonly steps: Step[] = [];
  readonly #vocabulary: Vocabulary;
  readonly #constraint: Constraint;
  readonly #decoder = verbatimDecoder();
  #tail: number[] = [];
  #sentCount = 0;
  /** Undefined until the constraint is in force. */
  #readLength: number | undefined;

  constructor(vocabulary: Vocabulary, constraint: Constraint) {
    this.#vocabulary = vocabulary;
    this.#constraint = constraint;
  }

  observe(logits: Float32Array, mask: Uint32Array): Pass {
    return { odds: modelOdds(logits), mask };
  }

  /** Call it before the constraint takes the token, while the pass's mask is still good. */
  record(token: number, origin: Step['origin'], isReasoning: boolean, pass?: Pass): void {
    const piece = this.#pieceOf(token);
    const choice = pass && this.#choiceOf(token, pass);
    const isOverruled = origin === 'chosen' && choice?.candidates[0].allowed === false;
    const readLength = isReasoning
      ? undefined
      : (this.#readLength ??= this.#constraint.textAtStart()?.length);
    this.steps.push({
      ...piece,
      origin: isOverruled ? 'overruled' : origin,
      phase: isReasoning ? 'reasoning' : readLength === undefined ? 'free' : 'constrained',
      readLength: readLength ?? 0,
      ...(choice && { choice }),
    });
    if (readLength !== undefined) this.#readLength = readLength + piece.text.length;
    this.#tail = [...this.#tail, ...this.#vocabulary.bytesOf(token)].slice(-LONGEST_UNFINISHED);
  }

  /** The steps since the last call. */
  readNew(): Step[] {
    const unsent = this.steps.slice(this.#sentCount);
    this.#sentCount = this.steps.length;
    return unsent;
  }

  #choiceOf(token: number, { odds, mask }: Pass): Choice {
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
