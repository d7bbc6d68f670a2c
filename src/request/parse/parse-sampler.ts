import {
  aNumber,
  anArray,
  anIntegerFrom,
  checkField,
  checkItems,
  oneOf,
  someText,
  aToken,
  isRecord,
  type FieldRule,
  type FieldRules,
} from '../check-fields.ts';
import { defaultSamplerSettings, SAMPLER_NAMES, type SamplerSettings } from '../sampler-settings.ts';
import type { LogitBias, ParsedRequest } from '../request.ts';

const MAX_SEED = 2 ** 32 - 1;

const aProbability = aNumber('a number from 0 to 1', (value) => value >= 0 && value <= 1);
const anyNumber = aNumber('a finite number');
const aNumberFrom = (min: number): FieldRule =>
  aNumber(`a number of ${min} or more`, (value) => value >= min);

export const samplerRules: FieldRules<SamplerSettings & { logitBias: LogitBias }> = {
  temperature: aNumberFrom(0),
  topK: anIntegerFrom(-1),
  topP: aProbability,
  minP: aProbability,
  typicalP: aProbability,
  xtcProbability: aProbability,
  xtcThreshold: aProbability,
  repeatPenalty: aNumber('a number over 0', (value) => value > 0),
  repeatLastN: anIntegerFrom(-1),
  frequencyPenalty: anyNumber,
  presencePenalty: anyNumber,
  minKeep: anIntegerFrom(0),
  samplers: anArray,
  dryMultiplier: aNumberFrom(0),
  dryBase: aNumberFrom(1),
  dryAllowedLength: anIntegerFrom(0),
  dryPenaltyLastN: anIntegerFrom(-1),
  drySequenceBreakers: anArray,
  topNSigma: anyNumber,
  dynatempRange: aNumberFrom(0),
  dynatempExponent: aNumberFrom(0),
  mirostat: aNumber('0, 1 or 2', (value) => [0, 1, 2].includes(value)),
  mirostatTau: aNumberFrom(0),
  mirostatEta: aNumberFrom(0),
  seed: aNumber(
    `an integer from -1 to ${MAX_SEED}`,
    (value) => Number.isInteger(value) && value >= -1 && value <= MAX_SEED,
  ),
  logitBias: {
    expected: 'a plain object or an array of [token, bias] pairs',
    // A Map has no fields, so it would pass as an object with no biases.
    test: (value) => Array.isArray(value) || (isRecord(value) && !(value instanceof Map)),
  },
};

const aPair: FieldRule = {
  expected: 'a [token, bias] pair',
  test: (value) => Array.isArray(value) && value.length === 2,
};
const aBias: FieldRule = {
  expected: 'a number, or false to ban',
  test: (value) => value === false || value === -Infinity || Number.isFinite(value),
};

/** Picks the settings out of fields that have passed `samplerRules`. */
export function parseSampler(fields: Partial<SamplerSettings>): SamplerSettings {
  const given = Object.entries(fields).filter(([name]) => name in defaultSamplerSettings);
  const settings: SamplerSettings = { ...defaultSamplerSettings, ...Object.fromEntries(given) };
  return {
    ...settings,
    samplers: checkItems('samplers', settings.samplers, oneOf(...SAMPLER_NAMES)),
    drySequenceBreakers: checkItems('drySequenceBreakers', settings.drySequenceBreakers, someText),
  };
}

export function parseLogitBias(logitBias: LogitBias): ParsedRequest['logitBias'] {
  const pairs: (readonly [number | string, number | false])[] = Array.isArray(logitBias)
    ? [...logitBias]
    : Object.entries(logitBias).map(([key, bias]) => [/^\d+$/.test(key) ? Number(key) : key, bias]);
  return pairs.map((pair, index) => {
    checkField(`logitBias[${index}]`, pair, aPair);
    const [token, bias] = pair;
    checkField(`logitBias[${index}][0]`, token, aToken);
    checkField(`logitBias[${token}]`, bias, aBias);
    return [token, bias === false ? -Infinity : bias];
  });
}
