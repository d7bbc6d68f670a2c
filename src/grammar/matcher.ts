import type { Mask } from './matcher/mask.ts';
import type { Position } from './matcher/position.ts';
import { LazyPosition } from './matcher/triggers/lazy-position.ts';
import { startOf } from './matcher/triggers/start.ts';
import type { MatcherOptions } from './matcher/triggers/trigger.ts';
import { checkLogits, idOf } from './given.ts';
import { ruleSetOf, Grammar } from './grammar.ts';
import { cacheOf, Vocabulary } from './vocabulary.ts';

/** The package's own way into a matcher; the entry does not export it. */
export let positionOf: (matcher: Matcher) => Position;

/** Follows one output through a grammar, and says which tokens may come next. */
export class Matcher {
  readonly #grammar: Grammar;
  readonly #vocabulary: Vocabulary;
  #position: Position;
  #mask: Uint32Array | undefined;
  /** What the mask holds. Within a string it is the same from token to token. */
  #painted: Mask | undefined;

  static {
    positionOf = (matcher) => matcher.#position;
  }

  /** @throws {GrammarError} if a token reference does not fit the vocabulary, or a trigger the grammar. */
  constructor(grammar: Grammar, vocabulary: Vocabulary, options: MatcherOptions = {}) {
    if (!(grammar instanceof Grammar) || !(vocabulary instanceof Vocabulary)) {
      throw new TypeError('A Matcher takes a Grammar and a Vocabulary.');
    }
    this.#grammar = grammar;
    this.#vocabulary = vocabulary;
    this.#position = startOf(cacheOf(vocabulary), ruleSetOf(grammar), options);
  }

  /** Whether the grammar is in force: a trigger has fired, or there is none to wait for. */
  get isTriggered(): boolean {
    return !(this.#position instanceof LazyPosition) || this.#position.hasFired;
  }

  /** Whether the output so far is a sentence, or still free. */
  get isComplete(): boolean {
    return this.#position.ends;
  }

  /**
   * The allowed tokens: bit `id & 31` of word `id >> 5`. Read-only, and good until the next call.
   * @throws {GrammarError} if no token of the vocabulary can go on.
   */
  mask(): Uint32Array {
    this.#mask ??= new Uint32Array(cacheOf(this.#vocabulary).tokens.wordCount);
    const { allowed } = this.#position;
    if (allowed !== this.#painted) (this.#painted = allowed).paint(this.#mask);
    return this.#mask;
  }

  /** Sets the logit of every token that is not allowed to -Infinity. */
  apply(logits: Float32Array | Float64Array | number[]): void {
    checkLogits(logits, this.#vocabulary.size);
    const mask = this.mask();
    for (let word = 0; word < mask.length;) {
      const first = word;
      while (word < mask.length && mask[word] === 0) word++;
      if (word > first) logits.fill(-Infinity, 32 * first, 32 * word);
      else {
        for (let banned = ~mask[word++]; banned !== 0; banned &= banned - 1) {
          const id = 32 * first + 31 - Math.clz32(banned & -banned);
          if (id < logits.length) logits[id] = -Infinity;
        }
      }
    }
    logits.fill(-Infinity, 32 * mask.length);
  }

  /** Moves past `token`. Returns false, and changes nothing, if it is not allowed. */
  accept(token: number | bigint): boolean {
    const id = idOf(token);
    const isId = Number.isInteger(id) && id >= 0 && id < this.#vocabulary.size;
    const next = isId ? this.#position.after(id) : undefined;
    if (next) this.#position = next;
    return next !== undefined;
  }

  /** Takes back the last accepted tokens. */
  rollback(tokens: number): void {
    const { length } = this.#position;
    if (!Number.isInteger(tokens) || tokens < 0 || tokens > length) {
      throw new RangeError(`Cannot roll back ${tokens} tokens: ${length} have been accepted.`);
    }
    for (let i = 0; i < tokens; i++) this.#position = this.#position.previous as Position;
  }

  reset(): void {
    this.rollback(this.#position.length);
  }

  /** An independent matcher at the same place, with the same history. */
  clone(): Matcher {
    const copy = new Matcher(this.#grammar, this.#vocabulary);
    copy.#position = this.#position;
    return copy;
  }
}
