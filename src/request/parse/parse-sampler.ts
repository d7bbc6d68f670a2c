import * as v from 'valibot';
import { isRecord } from '../is-record.ts';
import type { LogitBias } from '../request.ts';
import { defaultSamplerSettings, SAMPLER_NAMES, type SamplerSettings } from '../sampler-settings.ts';
import { aNumber, anInteger, aToken, listOf, oneOf, someText, type SchemasOf } from '../validate.ts';

const aProbability = aNumber(0, 1);
const OVER_ZERO = 'a number over 0';

const schemas = {
  temperature: aNumber(0),
  topK: anInteger(-1),
  topP: aProbability,
  minP: aProbability,
  typicalP: aProbability,
  xtcProbability: aProbability,
  xtcThreshold: aProbability,
  repeatPenalty: v.pipe(v.number(OVER_ZERO), v.finite(OVER_ZERO), v.gtValue(0, OVER_ZERO)),
  repeatLastN: anInteger(-1),
  frequencyPenalty: aNumber(),
  presencePenalty: aNumber(),
  minKeep: anInteger(0),
  samplers: listOf(oneOf(...SAMPLER_NAMES)),
  dryMultiplier: aNumber(0),
  dryBase: aNumber(1),
  dryAllowedLength: anInteger(0),
  dryPenaltyLastN: anInteger(-1),
  drySequenceBreakers: listOf(someText),
  topNSigma: aNumber(),
  dynatempRange: aNumber(0),
  dynatempExponent: aNumber(0),
  mirostat: v.picklist([0, 1, 2], '0, 1 or 2'),
  mirostatTau: aNumber(0),
  mirostatEta: aNumber(0),
  seed: anInteger(-1, 2 ** 32 - 1),
} satisfies SchemasOf<SamplerSettings>;

export const samplerFields = v.partial(v.object(schemas)).entries;

/** Picks the sampler's settings out of a request's fields. A request for data that has none takes the likeliest answer. */
export function parseSampler(fields: Partial<SamplerSettings>, isForData: boolean): SamplerSettings {
  const given = Object.entries(fields).filter(([name]) => name in schemas);
  if (isForData && given.length === 0) return { ...defaultSamplerSettings, temperature: 0 };
  return { ...defaultSamplerSettings, ...Object.fromEntries(given) };
}

const aBias = v.pipe(
  v.custom<number | false>(
    (value) => value === false || value === -Infinity || Number.isFinite(value),
    'a number, or false to ban',
  ),
  v.transform((bias) => (bias === false ? -Infinity : bias)),
);

type Bias = [token: number | string, bias: number];

const biasPairs = v.array(
  v.pipe(
    v.custom<[number | string, number | false]>(
      (value) => Array.isArray(value) && value.length === 2,
      'a [token, bias] pair',
    ),
    v.tuple([aToken, aBias]),
  ),
  'a plain object or an array of [token, bias] pairs',
);

// `v.record` would drop a bias on the word "constructor".
const biasTable = v.pipe(
  v.any(),
  v.transform((table) => new Map<string, number | false>(Object.entries(table))),
  v.map(someText, aBias),
  v.transform((table) =>
    Array.from(table, ([key, bias]): Bias => [/^\d+$/.test(key) ? Number(key) : key, bias]),
  ),
);

export const aLogitBias: v.GenericSchema<LogitBias, Bias[]> = v.lazy((value) =>
  // A Map has no fields, so it would pass as an object with no biases.
  isRecord(value) && !(value instanceof Map) ? biasTable : biasPairs,
);
