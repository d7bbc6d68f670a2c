/** How a token is chosen from the logits. Meanings and defaults are llama.cpp's. */
export interface SamplerSettings {
  /** 0 always takes the likeliest token. Default 0.8. */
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
  seed: -1,
};
