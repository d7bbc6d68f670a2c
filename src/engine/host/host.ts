import type { EngineError } from '../../request/engine-error.ts';
import type { ChooseResult } from '../../request/choose.ts';
import type { ParsedChooseRequest } from '../../request/parse/parse-choose.ts';
import type { ParsedRequest } from '../../request/parse/parse-request.ts';
import type { Completion, DecodeEvent } from '../../request/result.ts';
import type { Diagnostic } from '../../grammar/ir/diagnostic.ts';
import type { Engine, ModelInfo } from '../engine.ts';

export interface HostResult extends Completion {
  warnings: Diagnostic[];
  /** Whether the request had a schema, and the text is a whole sentence of its grammar. */
  hasValue: boolean;
}

/** What a host answers without running the model, and so at any time. */
export interface ModelText extends Pick<Engine, 'properties' | 'tokenize' | 'detokenize'> {
  applyTemplate(request: ParsedRequest): Promise<string>;
}

export type StreamListener = (event: DecodeEvent) => void;

/** One loaded model, in this thread or behind a worker. */
export interface Host extends ModelText {
  /** It changes if the model moves from a failed GPU to the CPU. */
  readonly model: ModelInfo;
  readonly hasEnded: boolean;
  /** Calls must not overlap. `onEvent` has had every event by the time this resolves. */
  generate(request: ParsedRequest, signal: AbortSignal, onEvent: StreamListener): Promise<HostResult>;
  /** Must not overlap another call of this or of `generate`. */
  choose(request: ParsedChooseRequest, signal: AbortSignal): Promise<ChooseResult>;
  /** Frees the model. Abort the running request first. Other open calls may reject with `reason`. */
  end(reason: EngineError): Promise<void>;
}
