import type { ReplyParser } from '../grammar/frontends/tools/index.ts';
import type { Vocabulary } from '../grammar/index.ts';
import type { Sampler } from './sampling/sampler.ts';
import type { AnswerMatcher } from './decode/answer-matcher.ts';
import type { CloseInTime } from './decode/close-in-time.ts';
import type { Reasoning } from './decode/reasoning.ts';
import type { CodedValues } from './values/coded-values.ts';
import type { ValueLayout } from './values/value-layout.ts';
import type { ParsedRequest } from '../request/parse/parse-request.ts';

/** A request in the model's own terms. */
export interface Job {
  request: ParsedRequest;
  prompt: readonly number[];
  /** Gives the prompt without what it says of the values that are allowed, if it says anything. */
  barePrompt?: () => readonly number[] | undefined;
  vocabulary: Vocabulary;
  /** No more than the context has room for. */
  maxTokens: number;
  /** What may be written where there is no grammar. */
  freeMask: Uint32Array;
  /** Every token that the model can write at all, control tokens too. */
  writable: Uint32Array;
  start: ChoosingState;
  /** Present where the reply holds values: under a schema or tools, with no triggers. */
  values?: ValueLayout;
  codes: CodedValues;
  tools?: { parser: ReplyParser; nextCallId: () => string };
}

/** What changes with each token that is chosen. */
export interface ChoosingState {
  sampler: Sampler;
  /** Absent where the output is free. */
  matcher?: AnswerMatcher;
  /** Under triggers, absent until one has fired. */
  closeInTime?: CloseInTime;
  reasoning?: Reasoning;
}
