import { aBoolean, aString } from '../../request/check-fields.ts';
import type { GenerateRequest } from '../../request/request.ts';
import { defaultSamplerSettings, type SamplerSettings } from '../../request/sampler-settings.ts';
import type { Fields } from './fields.ts';
import { readSamplerOrder } from './sampler-order.ts';
import { anInteger, anyNumber, either, someStrings } from './rules.ts';

type Adjust = (value: number) => number;

const SEED_RANGE = 2 ** 32;
const toProbability: Adjust = (value) => Math.min(Math.max(value, 0), 1);
const notNegative: Adjust = (value) => Math.max(value, 0);

/** llama.cpp and Ollama take these out of range, where the engine would refuse them. */
const ADJUSTMENTS: Partial<Record<keyof SamplerSettings, Adjust>> = {
  temperature: notNegative,
  topK: notNegative,
  topP: toProbability,
  minP: toProbability,
  typicalP: toProbability,
  xtcProbability: toProbability,
  xtcThreshold: toProbability,
  dynatempRange: notNegative,
  dryBase: (value) => (value < 1 ? defaultSamplerSettings.dryBase : value),
  // OpenAI's seeds have 64 bits, and the largest of 32 is llama.cpp's "at random".
  seed: (value) => (value === -1 || value === SEED_RANGE - 1 ? -1 : Math.abs(value) % SEED_RANGE),
};

const LIMIT_NAMES = ['n_predict', 'num_predict', 'max_completion_tokens', 'max_tokens'];
/** Samplers that llama.cpp has removed, and that older clients still send switched off. */
const RETIRED = { tfs_z: 1, tfz: 1, penalize_nl: true };

/** The wire names are llama.cpp's, and the engine's are the same in camel case. */
export function wireNameOf(setting: string): string {
  return setting.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** The sampler's settings and the limits, from a body or from Ollama's `options`. */
export function readSampling(fields: Fields, { truncates = false } = {}): GenerateRequest {
  const request: Record<string, unknown> = {};
  for (const [setting, usual] of Object.entries(defaultSamplerSettings)) {
    const isNumber = typeof usual === 'number';
    let value = fields.getFor(setting, wireNameOf(setting), isNumber ? anyNumber : undefined);
    if (typeof value === 'number') {
      const adjust = ADJUSTMENTS[setting as keyof SamplerSettings] ?? Number;
      value = adjust(truncates && /^(topK|repeatLastN|seed)$/.test(setting) ? Math.trunc(value) : value);
    }
    request[setting] = value;
  }

  for (const [name, off] of Object.entries(RETIRED)) fields.ignore(name, 'there is no such sampler', off);
  for (const name of ['n_keep', 'num_keep', 'n_discard']) fields.ignore(name, 'the context never shifts', 0);

  const limits = LIMIT_NAMES.map((name) =>
    fields.getFor<number>('maxTokens', name, truncates ? anyNumber : anInteger),
  );
  const limit = limits.find((value) => value !== undefined);
  const maxPredictMs = fields.getFor<number>('maxPredictMs', 't_max_predict_ms', anyNumber);
  const stop = fields.getFor<string | string[]>('stop', 'stop', either(aString, someStrings));
  return {
    ...request,
    samplers: readSamplerOrder(fields),
    // -2 is "until the context is full", which is what -1 does here.
    maxTokens: limit === -2 ? -1 : limit && Math.trunc(limit),
    maxPredictMs: maxPredictMs !== undefined && maxPredictMs > 0 ? Math.ceil(maxPredictMs) : undefined,
    stop: [stop ?? []].flat().filter((text) => text !== ''),
    logitBias: fields.getFor('logitBias', 'logit_bias'),
    ignoreEos: fields.get('ignore_eos', aBoolean),
    nIndent: fields.getFor('nIndent', 'n_indent'),
    cachePrompt: fields.get('cache_prompt', aBoolean),
  };
}
