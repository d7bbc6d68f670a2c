import type { ToolCall } from '../../grammar/frontends/tools/index.ts';
import type { ChooseRequest } from '../../request/choose.ts';
import type { FieldReport, Overruled } from '../../request/overruled.ts';
import type { GenerateRequest } from '../../request/request.ts';

/** One row of input: its cells by column. A cell that is no string is put into the prompt as JSON. */
export type Row = Readonly<Record<string, unknown>>;

/** The request that every row makes. In `prompt`, `messages` and `source`, `{Column}` stands for the row's cell. */
export interface BatchRequest<Value = unknown, Input = Value> extends Omit<
  GenerateRequest<Value, Input>,
  'completion' | 'source'
> {
  /** What `x-quote` strings are quoted from. Default: the cells of the last user message, a line each. */
  source?: string;
  /** In place of a constraint: each row gets one of these, from `engine.choose`. */
  choices?: ChooseRequest['choices'];
  /** With `choices`: removes the model's leaning over the whole batch. No row comes until all have run. */
  calibrate?: boolean;
}

/** Only with 'ok' is the answer both whole and what the model meant. */
export type RowStatus = 'ok' | 'overruled' | 'cut_off' | 'failed';

export interface RowResult<Value = unknown> {
  input: Row;
  status: RowStatus;
  /** The value under a schema, the choice, or else the text. Absent if none is valid. */
  value?: Value;
  /** What the model wrote, if the row was cut off or its reply was refused. */
  text?: string;
  /** With tools: the calls that are complete. */
  toolCalls?: Pick<ToolCall, 'name' | 'arguments'>[];
  /** With `choices`: the probability of each. */
  probabilities?: Record<string, number>;
  /** That of the choice, or of the least sure of `fields`. */
  confidence?: number;
  overruled: Overruled[];
  fields?: Record<string, FieldReport>;
  /** Why the row failed. `pointer` and `wanted` are those of an `EngineError`. */
  error?: { code: string; message: string; pointer?: string; wanted?: string };
}
