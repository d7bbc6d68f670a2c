import type { ComputeDevice } from '../hub/load-options.ts';
import type { RuntimeName } from '../hub/runtime-names.ts';
import type { Backend } from './backend.ts';

/** What turns text into a model's tokens and back. */
export interface TokenizerFiles {
  tokenizerJson: object;
  /** `tokenizer_config.json`, with the templates and special tokens of the files beside it folded in. */
  tokenizerConfig: Record<string, unknown>;
  /** End-of-generation ids from the model's own configuration files. */
  endTokens: number[];
}

export interface LoadedModel extends TokenizerFiles {
  id: string;
  runtime: RuntimeName;
  device: ComputeDevice;
  backend: Backend;
  /** The most tokens that one `forward` call was shown to handle rightly. */
  batchSize: number;
}
