import type { Tensor } from './weights/tensor.ts';

/** A row of `width` floats for each token of a pass. One operation writes it, and later ones only read it. */
export interface Activation {
  readonly width: number;
}

/** The token's row of `table`, times `scale`. */
export interface Embed {
  kind: 'embed';
  table: Tensor;
  scale: number;
  output: Activation;
}

/** Each run of `gain.columns` floats is divided by `sqrt(mean square + epsilon)`, and multiplied by `gain`. */
export interface Normalise {
  kind: 'normalise';
  input: Activation;
  gain: Tensor;
  epsilon: number;
  output: Activation;
}

/** `output[row] = matrix[row] · input + bias[row]`, for each of several matrices, which may differ in type. */
export interface Project {
  kind: 'project';
  input: Activation;
  projections: { matrix: Tensor; bias?: Tensor; output: Activation }[];
}

/** 'gelu' is the approximation by tanh. */
export type Curve = 'silu' | 'gelu' | 'sigmoid' | 'identity';

/** `curve(gate) × input`. */
export interface Gate {
  kind: 'gate';
  curve: Curve;
  gate: Activation;
  input: Activation;
  /** `input` may be wider than `gate`, and is then read from this column on. A multiple of 16. */
  firstColumn?: number;
  output: Activation;
}

/** `residual + branchScale × branch`. */
export interface Add {
  kind: 'add';
  residual: Activation;
  branch: Activation;
  branchScale: number;
  output: Activation;
}

/** `input × factor`, and then, with a `cap`, `cap × tanh(that / cap)`. `factor` may be a tensor of one float. */
export interface Scale {
  kind: 'scale';
  input: Activation;
  factor: number | Tensor;
  cap?: number;
  output: Activation;
}

/** Pair `i` of a head turns by `position × frequencies[i]`, and grows by `magnitude`. The rest of the head stays. */
export interface Rope {
  /** One row, of at most half a head's size. */
  frequencies: Tensor;
  /** Pair `i` is floats `2i` and `2i + 1`, or floats `i` and `i + frequencies.columns`. */
  pairing: 'neighbours' | 'halves';
  magnitude: number;
}

/** The keys and values of every position so far. Layers that share this object share them. */
export interface KvCache {
  readonly heads: number;
  /** A multiple of 16, up to 512. */
  readonly headSize: number;
}

/** Normalises each head of `input`, if there is a `norm`, and then rotates it, if there is a `rope`. */
export interface Heads {
  input: Activation;
  norm?: { gain: Tensor; epsilon: number };
  rope?: Rope;
}

/**
 * Causal attention: the softmax of `scale × query · key` weighs the values. Query heads share the cache's heads
 * in runs: with 6 and 2, heads 0 to 2 read the first.
 */
export interface Attend {
  kind: 'attend';
  queries: Heads;
  /** Written to the cache first. Absent in a layer that reads what an earlier one wrote. */
  store?: { keys: Heads; values: Omit<Heads, 'rope'> };
  cache: KvCache;
  scale: number;
  /** A token sees only this many positions, its own among them. */
  window?: number;
  output: Activation;
}

/**
 * Each column is mixed with its own past: the curve of the sum of `kernel[column][tap] × input[column]`, where the
 * last tap takes this token's input, the one before it the previous token's, and so on. Recurrent: its state is the
 * last `kernel.columns - 1` inputs, which start as zeros.
 */
export interface Convolve {
  kind: 'convolve';
  input: Activation;
  /** A row for each column of `input`, of 2 to 8 taps. */
  kernel: Tensor;
  curve: Curve;
  output: Activation;
}

/**
 * The gated delta rule. Recurrent: each value head keeps a square matrix `S`, which starts as zeros. Value head `h`
 * takes query and key head `h % keyHeads`, each divided by `sqrt(sum of squares + epsilon)`. For each token,
 *
 *     S      ×= exp(decay.rate[h] × softplus(decay.input[h] + decay.bias[h]))
 *     S[i]   += sigmoid(strength[h]) × (value[i] - S[i] · key) × key
 *     output[i] = S[i] · query / sqrt(headSize)
 *
 * so no row `S[i]` reads another.
 */
export interface DeltaRule {
  kind: 'deltaRule';
  /** `keyHeads` queries, then `keyHeads` keys, then `valueHeads` values. */
  input: Activation;
  keyHeads: number;
  valueHeads: number;
  /** A multiple of 16, up to 128. */
  headSize: number;
  epsilon: number;
  /** These three and `strength` have a float for each value head. */
  decay: { input: Activation; bias: Tensor; rate: Tensor };
  strength: Activation;
  output: Activation;
}

export type Operation = Embed | Normalise | Project | Gate | Add | Scale | Attend | Convolve | DeltaRule;

/** A forward pass as plain data. An architecture writes it from a model's headers, and each device compiles it. */
export interface Program {
  /** Runs for every token. */
  body: Operation[];
  /** Written by the body, and all that the head reads of it. */
  hidden: Activation;
  /** Runs only for the tokens whose logits are wanted, and keeps no state. */
  head: Operation[];
  logits: Activation;
}
