import type { Message } from './message.ts';
import type { SamplerSettings } from './sampler-settings.ts';

/** With a seed or a sampler setting, the choice is drawn from the probabilities. Otherwise it is the likeliest. */
export interface ChooseRequest<Label extends string = string> extends Partial<SamplerSettings> {
  /** One user message. Give this or `messages`. */
  prompt?: string;
  messages?: readonly Message[];
  /** The labels, or an object that gives each label's description. */
  choices: readonly Label[] | Readonly<Record<Label, string>>;
  /** Lists the labels in the system message. Default true. */
  showChoices?: boolean;
  /** Reuses what earlier requests left in the model's cache. Default true. */
  cachePrompt?: boolean;
  signal?: AbortSignal;
}

export interface ChooseResult<Label extends string = string> {
  choice: Label;
  /** Of each whole label, given that the answer is one of them. They add up to 1. */
  probabilities: Record<Label, number>;
  /** The natural logarithm of each label's probability among all that the model could have written. */
  logprobs: Record<Label, number>;
  usage: { promptTokens: number };
}
