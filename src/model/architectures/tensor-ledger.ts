import type { Tensor } from '../weights/tensor.ts';
import { damaged, shown, unsupported } from './refusals.ts';

/** Hands out tensors of checked shapes, and knows which are left over. */
export class TensorLedger {
  readonly #tensors: ReadonlyMap<string, Tensor>;
  readonly #taken = new Set<string>();
  readonly #ignoredPrefixes: string[] = [];

  constructor(tensors: ReadonlyMap<string, Tensor>) {
    this.#tensors = tensors;
  }

  has(name: string): boolean {
    return this.#tensors.has(name);
  }

  /** `rows` is undefined where the tensor itself decides it. */
  matrix(name: string, rows: number | undefined, columns: number): Tensor {
    const tensor = this.#tensors.get(name);
    if (!tensor) throw damaged(`it lacks the tensor ${name}`);
    if (tensor.rows === 0) throw damaged(`the tensor ${name} is empty`);
    rows ??= tensor.rows;
    if (tensor.rows !== rows || tensor.columns !== columns) {
      throw damaged(
        `the tensor ${name} is ${tensor.rows} × ${tensor.columns}, and its settings call for ${rows} × ${columns}`,
      );
    }
    this.#taken.add(name);
    return tensor;
  }

  vector(name: string, length: number): Tensor {
    return this.matrix(name, 1, length);
  }

  optionalVector(name: string, length: number): Tensor | undefined {
    return this.has(name) ? this.vector(name, length) : undefined;
  }

  /** For tensors that are known to play no part in the logits. */
  ignore(prefix: string): void {
    this.#ignoredPrefixes.push(prefix);
  }

  /** A tensor that nothing took belongs to a variant of the architecture, whose logits would come out wrong. */
  refuseLeftovers(): void {
    for (const name of this.#tensors.keys()) {
      if (this.#taken.has(name) || this.#ignoredPrefixes.some((prefix) => name.startsWith(prefix))) continue;
      throw unsupported(`it has a tensor ${shown(name)}, which its architecture does not use in Bridle`);
    }
  }
}
