import type { Linear } from '../../architectures/linear.ts';
import type { UnplacedOperation } from '../../architectures/program-builder.ts';
import type { Activation, Operation } from '../../program.ts';
import type { TensorType } from '../../weights/tensor-types.ts';
import type { Tensor } from '../../weights/tensor.ts';
import { Random } from '../random-tensors.ts';
import { openReferenceRunner } from '../reference/reference-runner.ts';
import { play, type DeviceCase, type CaseAction, type Tolerances } from './device-case.ts';

export const VOCABULARY_SIZE = 37;

/** A small program whose inputs are rows of random tables, and whose result is given as logits. */
export class Sketch {
  readonly random: Random;
  readonly body: Operation[] = [];
  readonly head: Operation[] = [];
  hidden?: Activation;
  #tensors = 0;

  constructor(name: string) {
    this.random = new Random(name);
  }

  emit(step: UnplacedOperation, width: number) {
    const output = { width };
    this.#push({ ...step, output });
    return output;
  }

  embed(table: Tensor, scale = 1) {
    return this.emit({ kind: 'embed', table, scale }, table.columns);
  }

  input(width: number, size = 1) {
    return this.embed(this.matrix('F32', VOCABULARY_SIZE, width, size));
  }

  matrix(type: TensorType, rows: number, columns: number, size?: number) {
    return this.random.tensor(this.name(), type, rows, columns, size);
  }

  vector(length: number, low = 0.5, high = 1.5) {
    return this.random.vector(this.name(), length, low, high);
  }

  linear(type: TensorType, rows: number, columns: number): Linear {
    return { matrix: this.matrix(type, rows, columns), bias: this.vector(rows, -1, 1) };
  }

  name() {
    return `tensor.${this.#tensors++}`;
  }

  project(input: Activation, ...linears: Linear[]) {
    const projections = linears.map((linear) => ({ ...linear, output: { width: linear.matrix.rows } }));
    this.#push({ kind: 'project', input, projections });
    return projections.map(({ output }) => output);
  }

  normalise(input: Activation, size = input.width, epsilon = 1e-5) {
    return this.emit({ kind: 'normalise', input, gain: this.vector(size), epsilon }, input.width);
  }

  add(residual: Activation, branch: Activation, branchScale = 1) {
    return this.emit({ kind: 'add', residual, branch, branchScale }, residual.width);
  }

  /** What is emitted from here on is the head. */
  endBody(hidden: Activation) {
    return (this.hidden = hidden);
  }

  #push(operation: Operation) {
    (this.hidden ? this.head : this.body).push(operation);
  }
}

/** A number of tokens at a position, with logits for all unless `logitRows` says otherwise. */
export type Feed = [position: number, tokens: number, logitRows?: number];

export interface Script {
  contextSize: number;
  moves(batchSize: number): (Feed | Exclude<CaseAction, { tokens: unknown }>)[];
}

/** Kernels take tokens in tiles, so each remainder has a path of its own. */
const EVERY_COUNT: Script = {
  contextSize: 512,
  moves: (batchSize) => [
    ...[1, 2, 3, 4, 5, 7, Math.min(batchSize, 512)].map((tokens): Feed => [0, tokens]),
    [0, 6, 0],
    [6, 9, 1],
    [15, 11, 3],
    [26, 1],
  ],
};

/** A case that the reference judges. `draw` gives the activation to compare. */
export function sketchCase(
  name: string,
  tolerance: keyof Tolerances,
  draw: (sketch: Sketch) => Activation,
  script = EVERY_COUNT,
): DeviceCase {
  return {
    name,
    tolerance,
    async run(open) {
      const sketch = new Sketch(name);
      const result = draw(sketch);
      const hidden = sketch.hidden ?? sketch.endBody(result);
      const logits =
        sketch.head.length > 0
          ? result
          : sketch.emit({ kind: 'scale', input: result, factor: 2 }, result.width);
      const program = { body: sketch.body, hidden, head: sketch.head, logits };

      let moves: CaseAction[] = [];
      const actual = await play(open, program, script.contextSize, (batchSize) => {
        moves = script.moves(batchSize).map((move) => {
          if (!Array.isArray(move)) return move;
          const [position, count, logitRows = count] = move;
          return { tokens: sketch.random.tokens(count, VOCABULARY_SIZE), position, logitRows };
        });
        return moves;
      });
      return { actual, expected: await play(openReferenceRunner, program, script.contextSize, () => moves) };
    },
  };
}
