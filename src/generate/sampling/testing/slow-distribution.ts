import type { SamplerName, SamplerSettings } from '../../../request/sampler-settings.ts';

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
  const total = sum(weights);
  return tokens.map((token, index) => ({ ...token, p: weights[index] / total }));
}

function shortestPrefix<T>(tokens: T[], minKeep: number, isEnough: (prefix: T[]) => boolean) {
  const prefixes = tokens.map((_, index) => tokens.slice(0, index + 1));
  return prefixes.find((prefix) => prefix.length >= minKeep && isEnough(prefix)) ?? tokens;
}

const lastOf = (history: number[], count: number) =>
  history.slice(count === -1 ? 0 : Math.max(0, history.length - count));
const entropyOf = (tokens: Token[]) => sum(softmax(tokens).map(({ p }) => (p > 0 ? -p * Math.log(p) : 0)));
const massOf = (tokens: { p: number }[]) => sum(tokens.map(({ p }) => p));

/** The texts of the tokens in these tests. */
export const pieceOf = (id: number) => ['a', 'b', 'c', 'é', 'ab:', 'ca'][id % 6];

function penalised({ id, logit }: Token, settings: SamplerSettings, history: number[]): number {
  const uses = lastOf(history, settings.repeatLastN).filter((token) => token === id).length;
  if (uses === 0) return logit;
  const scaled = logit > 0 ? logit / settings.repeatPenalty : logit * settings.repeatPenalty;
  return scaled - (uses * settings.frequencyPenalty + settings.presencePenalty);
}

function dried({ id, logit }: Token, settings: SamplerSettings, history: number[]): number {
  const { dryMultiplier, dryBase, dryAllowedLength, dryPenaltyLastN, drySequenceBreakers } = settings;
  if (drySequenceBreakers.some((breaker) => pieceOf(id).includes(breaker))) return logit;
  const textOf = (count: number) => history.slice(0, count).map(pieceOf).join('');
  const breakerEnd = Math.max(
    0,
    ...drySequenceBreakers.map((breaker) => {
      const at = textOf(history.length).lastIndexOf(breaker);
      return at === -1 ? 0 : at + breaker.length;
    }),
  );
  const sinceBreaker = history.filter((_, index) => textOf(index).length >= breakerEnd).length;
  const recent = lastOf(history, dryPenaltyLastN);
  for (let run = Math.min(sinceBreaker, recent.length); run >= dryAllowedLength; run--) {
    const suffix = recent.slice(recent.length - run).join();
    const repeats = recent.some(
      (token, at) => token === id && at >= Math.max(run, 1) && recent.slice(at - run, at).join() === suffix,
    );
    if (repeats) return logit - dryMultiplier * dryBase ** (run - dryAllowedLength);
  }
  return logit;
}

function temperatureOf(tokens: Token[], { temperature, dynatempRange, dynatempExponent }: SamplerSettings) {
  if (dynatempRange === 0 || tokens.length === 1) return temperature;
  const low = Math.max(0, temperature - dynatempRange);
  const doubt = Math.min(1, entropyOf(tokens) / Math.log(tokens.length));
  return low + (temperature + dynatempRange - low) * doubt ** dynatempExponent;
}

/** `tokens` are likeliest first. */
function step(name: SamplerName, tokens: Token[], { settings, history }: SamplerCase): Token[] {
  const { topK, typicalP, topP, minP, xtcProbability, xtcThreshold, topNSigma, minKeep } = settings;
  const changed = (logitOf: (token: Token) => number) =>
    tokens.map((token) => ({ id: token.id, logit: Math.fround(logitOf(token)) }));
  switch (name) {
    case 'penalties':
      return changed((token) => penalised(token, settings, history));
    case 'dry':
      return changed((token) => dried(token, settings, history));
    case 'top_n_sigma': {
      const mean = sum(tokens.map(({ logit }) => logit)) / tokens.length;
      const sigma = Math.sqrt(sum(tokens.map(({ logit }) => (logit - mean) ** 2)) / tokens.length);
      return tokens.filter(({ logit }) => topNSigma <= 0 || logit >= tokens[0].logit - topNSigma * sigma);
    }
    case 'top_k':
      return topK > 0 ? tokens.slice(0, topK) : tokens;
    case 'typ_p': {
      const entropy = entropyOf(tokens);
      const oddness = ({ p }: { p: number }) => Math.abs(-Math.log(p) - entropy);
      const weighed = softmax(tokens).sort((a, b) => oddness(a) - oddness(b));
      return typicalP < 1 ? shortestPrefix(weighed, minKeep, (prefix) => massOf(prefix) > typicalP) : tokens;
    }
    case 'top_p':
      return topP < 1 ? shortestPrefix(softmax(tokens), minKeep, (prefix) => massOf(prefix) >= topP) : tokens;
    case 'min_p':
      return tokens.filter(({ logit }, rank) => rank < minKeep || logit >= tokens[0].logit + Math.log(minP));
    case 'xtc': {
      const dropped = softmax(tokens).filter(({ p }) => p >= xtcThreshold).length - 1;
      const isOn = xtcProbability === 1 && xtcThreshold <= 0.5;
      return isOn && dropped > 0 && tokens.length - dropped >= minKeep ? tokens.slice(dropped) : tokens;
    }
    case 'temperature': {
      const temperature = temperatureOf(tokens, settings);
      return temperature === 0 ? [tokens[0]] : changed(({ logit }) => logit / temperature);
    }
  }
}

/** The sampler's chain written straight from its definition. `xtcProbability` must be 0 or 1. */
export function slowDistribution(samplerCase: SamplerCase): Map<number, number> {
  const { settings, logits, allowed, biases } = samplerCase;
  let tokens = likeliestFirst(
    logits
      .map((logit, id) => ({ id, logit: Math.fround(logit + (biases.get(id) ?? 0)) }))
      .filter(({ id, logit }) => allowed[id] && logit > -Infinity),
  );
  if (tokens.length === 0) return new Map();
  for (const name of settings.samplers) tokens = likeliestFirst(step(name, tokens, samplerCase));
  return new Map(softmax(tokens).map(({ id, p }) => [id, p]));
}

/** What Mirostat leaves under the bound `mu`, by the formulas of its paper. */
export function slowMirostat(logits: number[], { mirostat, temperature }: SamplerSettings, mu: number) {
  const tokens = softmax(likeliestFirst(logits.map((logit, id) => ({ id, logit }))), temperature);
  const pairs = tokens
    .slice(1, 100)
    .map(({ p }, i) => [Math.log((i + 2) / (i + 1)), Math.log(tokens[i].p / p)]);
  const s = sum(pairs.map(([t, b]) => t * b)) / sum(pairs.map(([t]) => t * t));
  const count =
    mirostat === 1
      ? Math.floor((((s - 1) * 2 ** mu) / (1 - logits.length ** (1 - s))) ** (1 / s))
      : tokens.filter(({ p }) => -Math.log2(p) <= mu).length;
  return new Map(softmax(tokens.slice(0, Math.max(1, count)), temperature).map(({ id, p }) => [id, p]));
}
