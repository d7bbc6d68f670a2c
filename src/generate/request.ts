import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { Message } from '../chat/message.ts';
import type { SchemaOptions } from '../grammar/index.ts';
import type { SamplerSettings } from '../sampling/settings.ts';
import type { ConstraintSpec } from './constraint-spec.ts';

/** Amounts added to logits, by token id or by text (each of its tokens). `false` bans. */
export type LogitBias =
  | Readonly<Record<number | string, number | false>>
  | readonly (readonly [token: number | string, bias: number | false])[];

/** Give at most one of `grammar`, `schema`, `regex` and `format`. With none, the output is free. */
export interface ConstraintFields<Value = unknown, Input = Value> {
  /** GBNF text. */
  grammar?: string;
  /** JSON Schema, its JSON text, or a Standard Schema that exports one, which also types the result. */
  schema?: StandardSchemaV1<Input, Value> | object | boolean | string;
  /** Must match the whole output. */
  regex?: string | RegExp;
  /** Any JSON object. */
  format?: 'json';
  /** How a schema's value is written. Default 'json'. */
  as?: 'json' | 'yaml';
  /** Here the defaults are `whitespace: 'spaced'`, `extraProperties: 'forbid'` and `keyOrder: 'fixed'`. */
  schemaOptions?: SchemaOptions;
  /** Adds the schema, with its descriptions, to the prompt. Default true. */
  showSchema?: boolean;
}

export interface GenerateRequest<Value = unknown, Input = Value>
  extends ConstraintFields<Value, Input>, Partial<SamplerSettings> {
  /** One user message. Give this or `messages`. */
  prompt?: string;
  messages?: readonly Message[];
  logitBias?: LogitBias;
  /** The output ends just before the first of these. */
  stop?: string | readonly string[];
  /** Default -1: until the context is full. */
  maxTokens?: number;
  /** Writes what the constraint forces without asking the model. Default true. */
  jumpForward?: boolean;
  /** Steers to a valid ending before `maxTokens` or the context runs out. Default true. */
  closeInTime?: boolean;
  /** Lets a reasoning model think before it answers. Default false. */
  thinking?: boolean;
  signal?: AbortSignal;
}

/** A valid request with its defaults filled in. It is plain data, so it can be posted to a worker. */
export interface ParsedRequest {
  messages: Message[];
  constraint: ConstraintSpec | undefined;
  showSchema: boolean;
  sampler: SamplerSettings;
  logitBias: [token: number | string, bias: number][];
  stop: string[];
  maxTokens: number;
  jumpForward: boolean;
  closeInTime: boolean;
  thinking: boolean;
}
