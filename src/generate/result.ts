/** `length` means cut short: by `maxTokens`, the context, or a stop string inside an unfinished sentence. */
export type FinishReason = 'stop' | 'length';

export interface Usage {
  promptTokens: number;
  /** Forced tokens count, and so does the end token if the model wrote one. */
  outputTokens: number;
  /** The prompt counts as one, however it was batched. */
  forwardPasses: number;
}

/** What the decode loop wrote. */
export interface Completion {
  text: string;
  finishReason: FinishReason;
  /** With `length`: the output was steered to a valid ending, so it fits the constraint but was hurried. */
  steered?: true;
  usage: Usage;
}

/** How a request is going. Kept out of the result because it differs from run to run. */
export interface GenerateStats {
  /** Prompt tokens that an earlier request had left in the model's cache. */
  cachedTokens: number;
  outputTokens: number;
  /** From the request's turn in the queue to the model's first token. */
  firstTokenMs: number;
  /** Measured from then on, forced tokens included, so 0 until the second pass. */
  tokensPerSecond: number;
}

/** New text, in whole characters. The deltas of a stream add up to its result's text. */
export interface TextEvent {
  type: 'text';
  text: string;
  stats: GenerateStats;
}

/** The last event of every stream that does not throw. */
export interface DoneEvent {
  type: 'done';
  result: Completion;
  stats: GenerateStats;
}

export type DecodeEvent = TextEvent | DoneEvent;
