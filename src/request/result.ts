import type { ToolCall, ToolFormatName } from '../grammar/frontends/tools/index.ts';
import type { FieldReport, Overruled } from './overruled.ts';
import type { Step } from './step.ts';

/** `length` means cut short: by a limit, the context, or a stop string inside an unfinished sentence. */
export type FinishReason = 'stop' | 'length' | 'tool_calls';

export interface TokenProbability {
  id: number;
  /** Part of a character reads as U+FFFD here; `bytes` is exact. */
  text: string;
  bytes: number[];
  /** The natural logarithm of its probability. Always finite. */
  logprob: number;
}

export interface OutputToken extends TokenProbability {
  /** The likeliest tokens at this step, likeliest first. */
  top: TokenProbability[];
}

/** Run it only if it is `complete`, which a call that was cut off or steered never is. */
export interface IdentifiedCall extends ToolCall {
  id: string;
}

export interface Usage {
  promptTokens: number;
  /** Forced tokens count, and so does the end token if the model wrote one. */
  outputTokens: number;
  /** The prompt counts as one, however it was batched. */
  forwardPasses: number;
}

/** What the decode loop wrote. */
export interface Completion {
  /** The answer, without reasoning or calls. */
  text: string;
  /** What the model wrote in its reasoning block, if anything. */
  reasoning?: string;
  /** Present if the request had tools. */
  toolCalls?: IdentifiedCall[];
  /** Present if the request had `nProbs`. */
  tokens?: OutputToken[];
  /** Present if the request had `trace`. */
  steps?: Step[];
  /** With `trace` and tools: the format that the steps write calls in. */
  toolFormat?: ToolFormatName;
  /** The stop string that ended the output, if one did. */
  stopString?: string;
  finishReason: FinishReason;
  /** With `length`: the output was steered to a valid ending, so it fits the constraint but was hurried. */
  steered?: true;
  /** What the constraint made other than the model meant. Empty if it changed nothing. */
  overruled: Overruled[];
  /** Under a schema: a report on each string, number, boolean and null of the answer, by JSON pointer. */
  fields?: Record<string, FieldReport>;
  usage: Usage;
}

/** How a request is going. Kept out of the result because it differs from run to run. */
export interface GenerateStats {
  /** Prompt tokens that an earlier request had left in the model's cache. */
  cachedTokens: number;
  outputTokens: number;
  /** From the request's turn in the queue to the model's first token. */
  firstTokenMs: number;
  /** Measured from then on, forced tokens included, so 0 until the second pass. A reply of one pass is timed whole. */
  tokensPerSecond: number;
  /** Time spent on masks so far. Most of it overlaps with the model's passes. */
  maskMs: number;
  /** Tokens so far that were forced, and so took no pass of their own. */
  passesSaved: number;
}

/** New text, in whole characters. The deltas of a stream add up to its result's text. */
export interface TextEvent {
  type: 'text';
  text: string;
  stats: GenerateStats;
}

/** New reasoning. These add up to the result's `reasoning`. */
export interface ReasoningEvent {
  type: 'reasoning';
  text: string;
  stats: GenerateStats;
}

/** The start of a call, or more of its arguments. Only the result says whether the call is complete. */
export interface ToolCallEvent {
  type: 'tool_call';
  /** Its place in the result's `toolCalls`. */
  index: number;
  id: string;
  name: string;
  /** These add up to the call's `argumentsText`. */
  argumentsDelta: string;
  stats: GenerateStats;
}

/** With `nProbs`: the tokens of one step, sent before the text that they settle. */
export interface TokensEvent {
  type: 'tokens';
  tokens: OutputToken[];
  stats: GenerateStats;
}

/** With `trace`: the tokens since the last such event, sent before the text that they settle. */
export interface StepsEvent {
  type: 'steps';
  steps: Step[];
  stats: GenerateStats;
}

/** The last event of every stream that does not throw. */
export interface DoneEvent {
  type: 'done';
  result: Completion;
  stats: GenerateStats;
}

export type DecodeEvent = TextEvent | ReasoningEvent | ToolCallEvent | TokensEvent | StepsEvent | DoneEvent;

type WithoutStats<Event> = Event extends DecodeEvent ? Omit<Event, 'stats'> : never;

/** What an event adds to the output. */
export type Delta = WithoutStats<Exclude<DecodeEvent, DoneEvent>>;
