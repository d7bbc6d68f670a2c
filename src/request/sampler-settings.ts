/** The steps of the chain, in their default order. */
export const SAMPLER_NAMES = [
  'penalties',
  'dry',
  'top_n_sigma',
  'top_k',
  'typ_p',
  'top_p',
  'min_p',
  'xtc',
  'temperature',
] as const;

export type SamplerName = (typeof SAMPLER_NAMES)[number];

/** How a token is chosen from the logits. Meanings and defaults are llama.cpp's. */
export interface SamplerSettings {
  /** 0 always takes the likeliest token. Default 0.8, but 0 for a schema, tools or choices if none of these is set. */
  temperature: number;
  /** Keeps this many of the likeliest tokens; 0 keeps all. Default 40. */
  topK: number;
  /** Keeps the likeliest tokens that together reach this probability; 1 keeps all. Default 0.95. */
  topP: number;
  /** Drops tokens less likely than this share of the likeliest; 0 keeps all. Default 0.05. */
  minP: number;
  /** Keeps the most typical tokens that together pass this probability; 1 keeps all. Default 1. */
  typicalP: number;
  /** The chance, at each token, of dropping all but one of the tokens over `xtcThreshold`. Default 0. */
  xtcProbability: number;
  /** Default 0.1. */
  xtcThreshold: number;
  /** Over 1, makes recent tokens less likely. Default 1. */
  repeatPenalty: number;
  /** How many tokens, the prompt's included, count as recent; -1 is all. Default 64. */
  repeatLastN: number;
  /** Subtracted from a token's logit for each recent use. Default 0. */
  frequencyPenalty: number;
  /** Subtracted once from the logit of a recent token. Default 0. */
  presencePenalty: number;
  /** The fewest tokens that `typicalP`, `topP`, `minP` and XTC leave. Default 0. */
  minKeep: number;
  /** The steps to run, in order; one that is left out is off. Default: all, with `'temperature'` last. */
  samplers: readonly SamplerName[];
  /** DRY's penalty for a token that would extend a repeated run; 0 is off. Default 0. */
  dryMultiplier: number;
  /** The penalty grows by this factor, 1 or more, with each further token of the run. Default 1.75. */
  dryBase: number;
  /** Runs may repeat for this many tokens at no cost. Default 2. */
  dryAllowedLength: number;
  /** How many tokens, the prompt's included, DRY looks back over; -1 is all. Default 64. */
  dryPenaltyLastN: number;
  /** Texts that end a run. Default: newline, `:`, `"` and `*`. */
  drySequenceBreakers: readonly string[];
  /** Drops logits more than this many standard deviations under the highest; 0 or less keeps all. Default -1. */
  topNSigma: number;
  /** Moves the temperature by up to this much: down when the model is sure, up when not. Default 0. */
  dynatempRange: number;
  /** Over 1, keeps that temperature low for longer. Default 1. */
  dynatempExponent: number;
  /** Version 1 or 2 of Mirostat, which replaces every step but the plain temperature; 0 is off. Default 0. */
  mirostat: 0 | 1 | 2;
  /** The surprise that Mirostat aims at, in bits a token. Default 5. */
  mirostatTau: number;
  /** How fast Mirostat corrects itself. Default 0.1. */
  mirostatEta: number;
  /** A 32-bit unsigned integer; -1 picks one at random. Default -1. */
  seed: number;
}

export const defaultSamplerSettings: Readonly<SamplerSettings> = {
  temperature: 0.8,
  topK: 40,
  topP: 0.95,
  minP: 0.05,
  typicalP: 1,
  xtcProbability: 0,
  xtcThreshold: 0.1,
  repeatPenalty: 1,
  repeatLastN: 64,
  frequencyPenalty: 0,
  presencePenalty: 0,
  minKeep: 0,
  samplers: SAMPLER_NAMES,
  dryMultiplier: 0,
  dryBase: 1.75,
  dryAllowedLength: 2,
  dryPenaltyLastN: 64,
  drySequenceBreakers: ['\n', ':', '"', '*'],
  topNSigma: -1,
  dynatempRange: 0,
  dynatempExponent: 1,
  mirostat: 0,
  mirostatTau: 5,
  mirostatEta: 0.1,
  seed: -1,
};
