import type { Message } from '../chat/message.ts';
import type { SamplerSettings } from '../sampling/settings.ts';

/** Amounts added to logits, by token id or by text (each of its tokens). `false` bans. */
export type LogitBias =
  | Readonly<Record<number | string, number | false>>
  | readonly (readonly [token: number | string, bias: number | false])[];

export interface GenerateRequest extends Partial<SamplerSettings> {
  /** One user message. Give this or `messages`. */
  prompt?: string;
  messages?: readonly Message[];
  /** GBNF text that the output must fit. Without it the output is free. */
  grammar?: string;
  logitBias?: LogitBias;
  /** The output ends just before the first of these. */
  stop?: string | readonly string[];
  /** Default -1: until the context is full. */
  maxTokens?: number;
  /** Lets a reasoning model think before it answers. Default false. */
  thinking?: boolean;
  signal?: AbortSignal;
}

/** A valid request with its defaults filled in. It is plain data, so it can be posted to a worker. */
export interface ParsedRequest {
  messages: Message[];
  grammar: string | undefined;
  sampler: SamplerSettings;
  logitBias: [token: number | string, bias: number][];
  stop: string[];
  maxTokens: number;
  thinking: boolean;
}
