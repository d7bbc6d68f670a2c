import type {
  Completion,
  DoneEvent,
  ReasoningEvent,
  StepsEvent,
  TextEvent,
  TokensEvent,
  ToolCallEvent,
} from '../request/result.ts';
import type { Diagnostic } from '../grammar/ir/diagnostic.ts';

export interface GenerateResult<Value = unknown> extends Completion {
  /** Under a schema, the text parsed and validated. Absent if a cut left no valid value. */
  value?: Value;
  /** The constraint's warnings, among them each keyword that `unsupported: 'ignore'` let pass. */
  warnings: Diagnostic[];
}

/** Any member may be missing, and a string may be only the start of itself. */
type PartialValue<T> = T extends string
  ? string
  : T extends readonly (infer Item)[]
    ? PartialValue<Item>[]
    : T extends object
      ? { [Key in keyof T]?: PartialValue<T[Key]> }
      : T;

export interface PartialEvent<Input = unknown> extends TextEvent {
  /** Under a schema, what the text so far settles. It has had no validation, defaults or transforms. */
  readonly partial?: PartialValue<Input>;
}

export interface ResultEvent<Value = unknown> extends DoneEvent {
  result: GenerateResult<Value>;
}

export type StreamEvent<Value = unknown, Input = Value> =
  PartialEvent<Input> | ReasoningEvent | ToolCallEvent | TokensEvent | StepsEvent | ResultEvent<Value>;
