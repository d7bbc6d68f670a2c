import type { SamplerSettings } from '../settings.ts';

interface Token {
  id: number;
  logit: number;
}

export interface SamplerCase {
  settings: SamplerSettings;
  logits: number[];
  allowed: boolean[];
  biases: Map<number, number>;
  history: number[];
}

const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const likeliestFirst = (tokens: Token[]) => tokens.toSorted((a, b) => b.logit - a.logit || a.id - b.id);

function softmax(tokens: Token[], temperature = 1) {
  const max = Math.max(...tokens.map(({ logit }) => logit));
  const weights = tokens.map(({ logit }) => Math.exp((logit - max) / temperature));
  return tokens.map((token, index) => ({ ...token, p: weights[index] / sum(weights) }));
}

function shortestPrefix<T>(tokens: T[], minKeep: number, isEnough: (prefix: T[]) => boolean) {
  const prefixes = tokens.map((_, index) => tokens.slice(0, index + 1));
  return prefixes.find((prefix) => prefix.length >= minKeep && isEnough(prefix)) ?? tokens;
}

function adjusted({ settings, biases, history }: SamplerCase, { id, logit }: Token): Token {
  const recent = history.slice(
    settings.repeatLastN === -1 ? 0 : Math.max(0, history.length - settings.repeatLastN),
  );
  const uses = recent.filter((token) => token === id).length;
  logit = Math.fround(logit + (biases.get(id) ?? 0));
  if (uses === 0) return { id, logit };
  logit = logit > 0 ? logit / settings.repeatPenalty : logit * settings.repeatPenalty;
  return { id, logit: Math.fround(logit - (uses * settings.frequencyPenalty + settings.presencePenalty)) };
}

/** The sampler's chain written straight from its definition. `xtcProbability` must be 0 or 1. */
export function slowDistribution(samplerCase: SamplerCase): Map<number, number> {
  const { topK, typicalP, topP, minP, xtcProbability, xtcThreshold, temperature, minKeep } =
    samplerCase.settings;
  let tokens = likeliestFirst(
    samplerCase.logits
      .map((logit, id) => adjusted(samplerCase, { id, logit }))
      .filter(({ id, logit }) => samplerCase.allowed[id] && logit > -Infinity),
  );
  if (tokens.length === 0) return new Map();

  if (topK > 0) tokens = tokens.slice(0, topK);
  if (typicalP < 1) {
    const weighed = softmax(tokens);
    const entropy = sum(weighed.map(({ p }) => -p * Math.log(p)));
    const oddness = ({ p }: { p: number }) => Math.abs(-Math.log(p) - entropy);
    weighed.sort((a, b) => oddness(a) - oddness(b));
    tokens = likeliestFirst(
      shortestPrefix(weighed, minKeep, (prefix) => sum(prefix.map(({ p }) => p)) > typicalP),
    );
  }
  if (topP < 1)
    tokens = shortestPrefix(softmax(tokens), minKeep, (prefix) => sum(prefix.map(({ p }) => p)) >= topP);
  tokens = tokens.filter(({ logit }, rank, [best]) => rank < minKeep || logit >= best.logit + Math.log(minP));
  if (xtcProbability === 1 && xtcThreshold <= 0.5) {
    const dropped = softmax(tokens).filter(({ p }) => p >= xtcThreshold).length - 1;
    if (dropped > 0 && tokens.length - dropped >= minKeep) tokens = tokens.slice(dropped);
  }
  if (temperature === 0) return new Map([[tokens[0].id, 1]]);
  return new Map(softmax(tokens, temperature).map(({ id, p }) => [id, p]));
}
