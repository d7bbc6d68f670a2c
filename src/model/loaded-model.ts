import type { RuntimeName } from '../hub/format-names.ts';
import type { ComputeDevice } from '../hub/load-options.ts';
import type { Sequence } from './sequence.ts';
import type { WeightsSummary } from './weights/summary.ts';

/** What turns text into a model's tokens and back. */
export interface TokenizerFiles {
  tokenizerJson: object;
  /** `tokenizer_config.json`, with the templates and special tokens of the files beside it folded in. */
  tokenizerConfig: Record<string, unknown>;
  /** End-of-generation ids from the model's own configuration files. */
  endTokens: number[];
}

export interface Placement {
  device: ComputeDevice;
  /** Why the model is on the CPU, though a GPU was tried first. */
  fallbackReason?: string;
}

/** A model as its runtime hands it over. */
export interface OpenedModel extends TokenizerFiles {
  sequence: Sequence;
  weights?: WeightsSummary;
  /** Where the model runs now. */
  placement(): Placement;
}

export interface LoadedModel extends OpenedModel {
  id: string;
  runtime: RuntimeName;
}
