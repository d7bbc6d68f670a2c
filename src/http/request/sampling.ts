import type { GenerateRequest } from '../../request/request.ts';
import { defaultSamplerSettings, type SamplerSettings } from '../../request/sampler-settings.ts';
import type { Fields } from './fields.ts';
import { readSamplerOrder } from './sampler-order.ts';
import { textOrStrings } from './schemas.ts';

type Adjust = (value: number) => number;

const SEED_RANGE = 2 ** 32;
const toProbability: Adjust = (value) => Math.min(Math.max(value, 0), 1);
const notNegative: Adjust = (value) => Math.max(value, 0);

/** llama.cpp and Ollama take these out of range, where the engine would refuse them. */
const ADJUSTMENTS: Partial<Record<keyof GenerateRequest, Adjust>> = {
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
  // -2 is "until the context is full", which is what -1 does here.
  maxTokens: (value) => (value === -2 ? -1 : value),
  maxPredictMs: (value) => Math.max(Math.ceil(value), 0),
};

const LIMIT_NAMES = [
  'n_predict',
  'num_predict',
  'max_completion_tokens',
  'max_output_tokens',
  'max_tokens',
] as const;
export type LimitName = (typeof LIMIT_NAMES)[number];

/** Samplers that llama.cpp has removed, and that older clients still send switched off. */
const RETIRED = { tfs_z: 1, tfz: 1, penalize_nl: true };

/** Ollama drops the fraction of these. */
const INTEGERS = ['topK', 'repeatLastN', 'seed', 'maxTokens'];

/** The sampler's settings and the limits, from a body or from Ollama's `options`. `usualLimit` is the API's own name. */
export function readSampling(
  fields: Fields,
  usualLimit: LimitName,
  { truncates = false, stopName = 'stop' } = {},
): GenerateRequest {
  /** What is no number is left for the engine to refuse. */
  function passAdjusted(setting: keyof GenerateRequest, name?: string): [string, unknown] {
    const value = fields.pass(setting, name);
    if (typeof value !== 'number' || !Number.isFinite(value)) return [setting, value];
    const adjust = ADJUSTMENTS[setting] ?? Number;
    return [setting, adjust(truncates && INTEGERS.includes(setting) ? Math.trunc(value) : value)];
  }

  for (const [name, off] of Object.entries(RETIRED)) fields.ignore(name, 'there is no such sampler', off);
  for (const name of ['n_keep', 'num_keep', 'n_discard']) fields.ignore(name, 'the context never shifts', 0);
  fields.skip(...LIMIT_NAMES);
  fields.standsFor(['stop'], stopName);

  return {
    ...Object.fromEntries([
      ...Object.keys(defaultSamplerSettings).map((setting) => passAdjusted(setting as keyof SamplerSettings)),
      passAdjusted('maxTokens', LIMIT_NAMES.find((name) => fields.has(name)) ?? usualLimit),
      passAdjusted('maxPredictMs', 't_max_predict_ms'),
    ]),
    samplers: readSamplerOrder(fields),
    stop: [fields.get(stopName, textOrStrings) ?? []].flat().filter((text) => text !== ''),
    logitBias: fields.pass('logitBias'),
    ignoreEos: fields.pass('ignoreEos'),
    nIndent: fields.pass('nIndent'),
    cachePrompt: fields.pass('cachePrompt'),
  };
}
