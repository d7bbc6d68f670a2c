import type { EngineError } from '../../request/engine-error.ts';
import type { Weights } from '../weights/weights.ts';
import { damaged, shown, unsupported } from './refusals.ts';

interface NumberOptions {
  /** Without one, the setting must be there. */
  fallback?: number;
  /** The setting may be an array with a value for each layer. */
  layer?: number;
}

/** The settings under an architecture's name: `block_count` stands for `llama.block_count`. */
export class ArchitectureSettings {
  readonly #weights: Weights;
  readonly #architecture: string;
  readonly #asked = new Set<string>();

  constructor(weights: Weights, architecture: string) {
    this.#weights = weights;
    this.#architecture = architecture;
  }

  value(key: string): unknown {
    this.#asked.add(key);
    return this.#weights.setting(`${this.#architecture}.${key}`);
  }

  wasAsked(key: string): boolean {
    return this.#asked.has(key);
  }

  count(key: string, options: NumberOptions & { least?: number; most?: number } = {}): number {
    const { least = 1, most = Infinity } = options;
    const count = this.#number(key, options);
    if (!Number.isSafeInteger(count) || count < least) {
      throw this.damaged(key, `which is not a whole number of at least ${least}`);
    }
    if (count > most) throw this.unsupported(key, `and Bridle's limit is ${most}`);
    return count;
  }

  positive(key: string, fallback?: number): number {
    const number = this.#number(key, { fallback });
    if (!(number > 0 && number < Infinity)) throw this.damaged(key, 'which is not a positive number');
    return number;
  }

  /** Files turn a scale, a cap or a window off by leaving it out, or with 0. */
  isOn(key: string): boolean {
    return (this.value(key) ?? 0) !== 0;
  }

  scale(key: string): number | undefined {
    return this.isOn(key) ? this.positive(key) : undefined;
  }

  /** A layer's entry in an array of booleans, or undefined if the setting is no array. */
  flag(key: string, layer: number): boolean | undefined {
    const flags = this.value(key);
    if (!Array.isArray(flags)) return undefined;
    if (![true, false, 0, 1].includes(flags[layer])) {
      throw this.damaged(key, `which has no boolean for layer ${layer}`);
    }
    return Boolean(flags[layer]);
  }

  /** Refuses the model unless the setting is absent or has the one value that Bridle computes. */
  expect(key: string, usual: unknown, reason: string): void {
    if ((this.value(key) ?? usual) !== usual) throw this.unsupported(key, reason);
  }

  unsupported(key: string, reason: string): EngineError {
    return unsupported(`${this.#describe(key)}, ${reason}`);
  }

  damaged(key: string, reason: string): EngineError {
    return damaged(`${this.#describe(key)}, ${reason}`);
  }

  #describe(key: string): string {
    return `${this.#architecture}.${key} is ${shown(this.value(key))}`;
  }

  #number(key: string, { fallback, layer }: NumberOptions): number {
    const value = this.value(key) ?? fallback;
    if (value === undefined) throw damaged(`it lacks the setting ${this.#architecture}.${key}`);
    const number: unknown = Array.isArray(value) && layer !== undefined ? value[layer] : value;
    return typeof number === 'number' ? number : NaN;
  }
}
