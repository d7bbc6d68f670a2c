import type { Activation, Curve, Operation, Program } from '../program.ts';
import type { Tensor } from '../weights/tensor.ts';
import { partOf, type Linear } from './linear.ts';
import type { ArchitectureSettings } from './settings.ts';
import type { TensorLedger } from './tensor-ledger.ts';

const MOST_LAYERS = 512;
const MOST_TAPS = 8;

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

/** An operation before it has been given its output. */
export type UnplacedOperation<Kind = Operation> = Kind extends { output: Activation }
  ? Omit<Kind, 'output'>
  : never;

export interface HeadOptions {
  normName?: string;
  logitScale?: number;
  logitCap?: number;
}

/** What a family writes its forward pass with. Tensors are named without `.weight`. */
export class ProgramBuilder {
  readonly settings: ArchitectureSettings;
  readonly tensors: TensorLedger;
  readonly contextSize: number;
  readonly width: number;
  readonly epsilon: number;
  /** 0, 1, 2 and so on. */
  readonly layers: number[];
  readonly #embeddings: Tensor;
  #operations: Operation[] = [];

  constructor(settings: ArchitectureSettings, tensors: TensorLedger, contextSize: number) {
    this.settings = settings;
    this.tensors = tensors;
    this.contextSize = contextSize;
    this.width = settings.count('embedding_length');
    this.epsilon = settings.positive('attention.layer_norm_rms_epsilon');

    // The last blocks may only draft further tokens.
    const blocks = settings.count('block_count', { most: MOST_LAYERS });
    const drafting = settings.count('nextn_predict_layers', { fallback: 0, least: 0, most: blocks - 1 });
    this.layers = Array.from({ length: blocks - drafting }, (_, layer) => layer);
    for (let block = this.layers.length; block < blocks; block++) tensors.ignore(`blk.${block}.`);
    this.#embeddings = tensors.matrix('token_embd.weight', undefined, this.width);
  }

  get vocabularySize(): number {
    return this.#embeddings.rows;
  }

  emit(step: UnplacedOperation, width: number): Activation {
    const output = { width };
    this.#operations.push({ ...step, output });
    return output;
  }

  embed(scale = 1, table = this.#embeddings): Activation {
    return this.emit({ kind: 'embed', table, scale }, table.columns);
  }

  /** Each run of `size` floats apart. */
  normalise(input: Activation, name: string, size = input.width): Activation {
    return this.emit({ kind: 'normalise', input, ...this.norm(name, size) }, input.width);
  }

  norm(name: string, size: number): { gain: Tensor; epsilon: number } {
    return { gain: this.tensors.vector(`${name}.weight`, size), epsilon: this.epsilon };
  }

  /** A matrix, with its bias if the file has one. */
  linear(name: string, rows: number, columns = this.width): Linear {
    return {
      matrix: this.tensors.matrix(`${name}.weight`, rows, columns),
      bias: this.tensors.optionalVector(`${name}.bias`, rows),
    };
  }

  /** A fused matrix, as the parts that lie one under another in it. */
  stacked(name: string, heights: number[]): Linear[] {
    const whole = this.linear(name, sum(heights));
    return heights.map((height, part) => {
      const firstRow = sum(heights.slice(0, part));
      return partOf(whole, height, (row) => firstRow + row);
    });
  }

  /** Several products of one input are one operation, so that a device reads the input once. */
  projectEach(input: Activation, linears: Linear[]): Activation[] {
    const projections = linears.map((linear) => ({ ...linear, output: { width: linear.matrix.rows } }));
    this.#operations.push({ kind: 'project', input, projections });
    return projections.map(({ output }) => output);
  }

  project(input: Activation, name: string, rows = this.width): Activation {
    return this.projectEach(input, [this.linear(name, rows, input.width)])[0];
  }

  gate(curve: Curve, gate: Activation, input: Activation): Activation {
    return this.emit({ kind: 'gate', curve, gate, input }, gate.width);
  }

  add(residual: Activation, branch: Activation, branchScale = 1): Activation {
    return this.emit({ kind: 'add', residual, branch, branchScale }, residual.width);
  }

  scale(input: Activation, factor: number | Tensor, cap?: number): Activation {
    return this.emit({ kind: 'scale', input, factor, cap }, input.width);
  }

  /** Mixes each column with its own past. The setting `tapsKey` says over how many tokens. */
  convolve(input: Activation, name: string, tapsKey: string, curve: Curve): Activation {
    const taps = this.settings.count(tapsKey, { least: 2, most: MOST_TAPS });
    const kernel = this.tensors.matrix(`${name}.weight`, input.width, taps);
    return this.emit({ kind: 'convolve', input, kernel, curve }, input.width);
  }

  /** Adds the head, which is the embedding table unless the file has an `output`. */
  finish(
    hidden: Activation,
    { normName = 'output_norm', logitScale = 1, logitCap }: HeadOptions = {},
  ): Program {
    const body = this.#operations;
    this.#operations = [];
    const output = this.tensors.has('output.weight')
      ? this.linear('output', this.vocabularySize)
      : { matrix: this.#embeddings };
    let [logits] = this.projectEach(this.normalise(hidden, normName), [output]);
    if (logitScale !== 1 || logitCap) logits = this.scale(logits, logitScale, logitCap);
    return { body, hidden, head: this.#operations, logits };
  }
}
