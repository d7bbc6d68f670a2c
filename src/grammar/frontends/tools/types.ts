import type { Diagnostic } from '../../ir/diagnostic.ts';
import type { ReplyPlan } from './plan.ts';
import type { RuleSet } from '../../ir/rule-set.ts';
import type { SchemaOptions } from '../json-schema/index.ts';
import type { ToolFormatName } from './formats/index.ts';
import type { LocalAiFunction } from './localai/block.ts';

/** A function that the model may call, in OpenAI's shape. */
export interface Tool {
  type: 'function';
  function: {
    name: string;
    description?: string;
    /** JSON Schema of the arguments, or its JSON text. Without it the tool takes none. */
    parameters?: object | string;
    /** Arguments always fit their schema, whatever this says. */
    strict?: boolean | null;
  };
}

/** A tool as MCP (`inputSchema`), Anthropic (`input_schema`) or OpenAI's Responses (`parameters`) define it. */
export interface FlatTool {
  name: string;
  description?: string | null;
  inputSchema?: object | string;
  input_schema?: object | string;
  parameters?: object | string | null;
}

export interface ToolCall {
  id?: string;
  name: string;
  /** Empty if the call was cut off within them. */
  arguments: Record<string, unknown>;
  /** The arguments as JSON text, whatever the format; only its start if the call was cut off. */
  argumentsText: string;
  /** False if the reply was cut off within the call. Such a call must not be run. */
  complete: boolean;
}

export type ToolChoice = 'auto' | 'none' | 'required' | { type: 'function'; function: { name: string } };

/** All that decides the form of a reply. It is JSON data. */
export interface ToolSetup {
  tools: readonly Tool[];
  /** Where each tool's schema stood in the list as it was given, if that had other shapes. */
  schemaPointers?: readonly string[];
  format: ToolFormatName;
  /** Default: 'auto'. */
  choice?: ToolChoice;
  /** Default: false, or LocalAI's `parallel_calls`. */
  parallel?: boolean;
  /** For the arguments. Default: 'spaced', no undeclared keys, and required keys in their declared order. */
  schemaOptions?: Omit<SchemaOptions, 'as'>;
  /** What a reply that calls nothing must fit. */
  answer?: { source: object | boolean | string; options?: SchemaOptions };
  /** Takes the place of `format`, unless it turns LocalAI's grammar off. */
  localAi?: LocalAiFunction;
}

/** Text and arguments only ever append. Every call that starts also ends, before the next one starts. */
export type ReplyEvent =
  | { type: 'text'; text: string }
  | { type: 'call-start'; index: number; name: string; id?: string }
  | { type: 'call-arguments'; index: number; text: string }
  | { type: 'call-end'; index: number; call: ToolCall };

/** Splits one reply into text and calls. Give it the spellings of control tokens too. */
export interface ReplyParser {
  push(text: string): ReplyEvent[];
  finish(cutOff: boolean): ReplyEvent[];
  /** What the events so far add up to. */
  readonly text: string;
  readonly calls: readonly ToolCall[];
}

export interface CompiledTools {
  /** For the whole reply, after any reasoning. */
  ruleSet: RuleSet;
  diagnostics(): Diagnostic[];
  plan: ReplyPlan;
  createParser(): ReplyParser;
}
