import type { Activation, Operation } from '../../program.ts';
import type { Pointwise } from '../kernels/tail.ts';

export function inputsOf(operation: Operation): Activation[] {
  switch (operation.kind) {
    case 'embed':
      return [];
    case 'gate':
      return [operation.gate, operation.input];
    case 'add':
      return [operation.residual, operation.branch];
    case 'attend': {
      const { queries, store } = operation;
      return store ? [queries.input, store.keys.input, store.values.input] : [queries.input];
    }
    case 'deltaRule':
      return [operation.input, operation.decay.input, operation.strength];
    default:
      return [operation.input];
  }
}

export function outputsOf(operation: Operation): Activation[] {
  return operation.kind === 'project'
    ? operation.projections.map(({ output }) => output)
    : [operation.output];
}

/** Which operations of a body or a head are still to be planned, and which of them can join an earlier dispatch. */
export class Dataflow {
  readonly #pending: Set<Operation>;
  readonly #readers = new Map<Activation, Set<Operation>>();
  readonly #unwritten: Set<Activation>;
  /** By the dispatch being planned. No other part of that dispatch may read them. */
  readonly #written: Activation[] = [];
  readonly #result: Activation;

  constructor(operations: Operation[], result: Activation) {
    this.#pending = new Set(operations);
    this.#unwritten = new Set(operations.flatMap(outputsOf));
    this.#result = result;
    for (const operation of operations) {
      for (const input of inputsOf(operation))
        this.#readers.set(input, (this.#readers.get(input) ?? new Set<Operation>()).add(operation));
    }
  }

  /** In order, without those that have been taken as tails meanwhile. */
  *operations(): Generator<Operation> {
    const written = this.#written;
    for (const operation of this.#pending) {
      written.push(...outputsOf(operation));
      yield operation;
      for (const output of written.splice(0)) this.#unwritten.delete(output);
    }
  }

  /** Nothing for the result, which is read from outside. */
  readersOf(activation: Activation): Operation[] {
    return activation === this.#result ? [] : [...(this.#readers.get(activation) ?? [])];
  }

  /** Takes the chain of pointwise operations that alone reads `made`, and needs nothing that comes later. */
  takeTail(made: Activation[]): Pointwise[] {
    const readers = made.map((activation) => this.readersOf(activation));
    const [next] = readers[0];
    if (!readers.every((each) => each.length === 1 && each[0] === next)) return [];
    if (next.kind !== 'gate' && next.kind !== 'add' && next.kind !== 'scale') return [];
    if (made.some(({ width }) => width !== next.output.width)) return [];
    if (inputsOf(next).some((input) => !made.includes(input) && this.#unwritten.has(input))) return [];
    this.#pending.delete(next);
    this.#written.push(next.output);
    return [next, ...this.takeTail([next.output])];
  }
}
