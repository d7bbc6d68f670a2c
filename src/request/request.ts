import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { Message } from './message.ts';
import type {
  LocalAiFunction,
  FlatTool,
  Tool,
  ToolChoice,
  ToolFormatName,
  ToolSetup,
} from '../grammar/frontends/tools/index.ts';
import type { SchemaOptions } from '../grammar/index.ts';
import type { Trigger } from '../grammar/matcher/triggers/trigger.ts';
import type { SamplerSettings } from './sampler-settings.ts';

/** Amounts added to logits, by token id or by text (each of its tokens). `false` bans. */
export type LogitBias =
  | Readonly<Record<number | string, number | false>>
  | readonly (readonly [token: number | string, bias: number | false])[];

/** Give at most one of `grammar`, `lark`, `schema`, `regex` and `format`. With none, the output is free. */
export interface ConstraintFields<Value = unknown, Input = Value> {
  /** GBNF text. */
  grammar?: string;
  /** A Lark grammar, as llguidance reads it. */
  lark?: string;
  /** JSON Schema, its JSON text, or a Standard Schema that exports one, which also types the result. */
  schema?: StandardSchemaV1<Input, Value> | object | boolean | string;
  /** Must match the whole output. */
  regex?: string | RegExp;
  /** Any JSON object. */
  format?: 'json';
  /** How a schema's value is written. Default 'json'. */
  as?: 'json' | 'yaml';
  /** Here the defaults are `whitespace: 'spaced'`, `extraProperties: 'forbid'` and `keyOrder: 'loose'`. */
  schemaOptions?: SchemaOptions;
  /** Adds the schema, with its descriptions, to the prompt. Default true. */
  showSchema?: boolean;
}

/** Tools go with `schema` or `format`, which then shape the answer, but not with `grammar`, `lark` or `regex`. */
export interface ToolFields {
  tools?: readonly (Tool | FlatTool)[];
  /** Default 'auto': the model calls tools or answers. */
  toolChoice?: ToolChoice;
  /** Allows several calls in one reply. Default false. */
  parallelToolCalls?: boolean;
  /** How calls are written. Default: as the model's chat template writes them. */
  toolFormat?: ToolFormatName;
  /** The `function:` block of a LocalAI model file, with its own field names. */
  localAi?: LocalAiFunction;
}

export interface GenerateRequest<Value = unknown, Input = Value>
  extends ConstraintFields<Value, Input>, ToolFields, Partial<SamplerSettings> {
  /** One user message. Give one of this, `messages` and `completion`. */
  prompt?: string;
  messages?: readonly Message[];
  /** Text or token ids to continue, with no chat template. A control token's spelling means that token. */
  completion?: string | readonly (number | string)[];
  /**
   * The text that strings marked `"x-quote": true` are spans of. It is not added to the prompt. Default: the last
   * user message, or the text of `completion`.
   */
  source?: string;
  /** The output is free until one of these fires. The constraint then holds, from the trigger's text on. */
  triggers?: readonly Trigger[];
  /** Spellings of control tokens that the model may write before a trigger fires, or with no constraint. */
  preservedTokens?: readonly string[];
  logitBias?: LogitBias;
  /** The output ends just before the first of these. */
  stop?: string | readonly string[];
  /** Default -1: until the context is full. */
  maxTokens?: number;
  /** Writes what the constraint forces without asking the model. Default true. */
  jumpForward?: boolean;
  /** Where the output repeats the prompt, guesses the next tokens and checks them in one pass. Default true. */
  copyAhead?: boolean;
  /** Steers to a valid ending before `maxTokens` or the context runs out. Default true. */
  closeInTime?: boolean;
  /**
   * Where no valid value is what the model meant, 'fail' always fails the request and 'report' never does. The
   * default, 'auto', fails only for a required number that was being copied from the input.
   */
  whenOverruled?: 'auto' | 'fail' | 'report';
  /** Lets a reasoning model think before it answers. Default false. */
  thinking?: boolean;
  /** The most tokens of reasoning, after which the block is closed. Default -1: no limit of its own. */
  reasoningBudget?: number;
  /** If given, even as 0, each token is reported with its probability and this many of the likeliest. */
  nProbs?: number;
  /** Reports probabilities as the constraint and the samplers left them, not as the model gave them. */
  postSamplingProbs?: boolean;
  /** Records how each token came about, as `steps`. The output is the same. Default false. */
  trace?: boolean;
  /** Token ids that the output starts with, such as those of earlier `steps`. Each must be allowed in its place. */
  replay?: readonly number[];
  /** Bans the end tokens wherever the output could go on. */
  ignoreEos?: boolean;
  /** Ends the output at the first new line after this long, from the first token. Default -1: never. */
  maxPredictMs?: number;
  /** Ends the output at a line, after the first, that is indented by fewer spaces or tabs. Default 0. */
  nIndent?: number;
  /** Reuses what earlier requests left in the model's cache. Default true. */
  cachePrompt?: boolean;
  signal?: AbortSignal;
}

interface SchemaSpec {
  kind: 'schema';
  /** JSON Schema, or its JSON text. */
  source: object | boolean | string;
  options: SchemaOptions;
}

/** A constraint that has not been compiled. It is JSON data, so it can be posted to a worker and compared. */
export type ConstraintSpec =
  | { kind: 'gbnf'; source: string }
  | { kind: 'lark'; source: string }
  /** `flags` is set for what was a `RegExp`. */
  | { kind: 'regex'; source: string; flags?: string }
  | SchemaSpec;

/** A setup that waits for the model's own format and for the answer's schema. It may have no tools. */
export type ToolRequest = Omit<ToolSetup, 'format' | 'answer'> & Partial<Pick<ToolSetup, 'format'>>;
