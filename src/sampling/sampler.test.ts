import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Sampler } from './sampler.ts';
import { defaultSamplerSettings, type SamplerSettings } from './settings.ts';
import { slowDistribution, type SamplerCase } from './testing/slow-distribution.ts';

const noCuts = { ...defaultSamplerSettings, temperature: 1, topK: 0, topP: 1, minP: 0, seed: 1 };

function maskOf(allowed: boolean[]) {
  const mask = new Uint32Array(Math.ceil(allowed.length / 32));
  allowed.forEach((isAllowed, id) => (mask[id >> 5] |= Number(isAllowed) << id));
  return mask;
}

function distribution({ settings, logits, allowed, biases, history }: SamplerCase) {
  const sampler = new Sampler(settings, biases, logits.length);
  history.forEach((token) => sampler.accept(token));
  const { ids, probabilities } = sampler.distribution(Float32Array.from(logits), maskOf(allowed));
  return new Map([...ids].map((id) => [id, probabilities[id]]));
}

function survivors(logits: number[], settings: Partial<SamplerSettings>, rest: Partial<SamplerCase> = {}) {
  const plain = { logits, allowed: logits.map(() => true), biases: new Map(), history: [] };
  return [...distribution({ ...plain, settings: { ...noCuts, ...settings }, ...rest }).keys()].sort();
}

function draws(logits: number[], settings: Partial<SamplerSettings>, count: number) {
  const sampler = new Sampler({ ...noCuts, ...settings }, new Map(), logits.length);
  const mask = maskOf(logits.map(() => true));
  return Array.from({ length: count }, () => sampler.sample(Float32Array.from(logits), mask));
}

const shareOf = (token: number, tokens: number[]) =>
  tokens.filter((id) => id === token).length / tokens.length;
const falling = [0.4, 0.3, 0.2, 0.1].map(Math.log);

describe('against the slow definition', () => {
  // Steps of 1/1009 keep a threshold from landing exactly on a sum of equal probabilities.
  const fraction = fc.integer({ min: 1, max: 1008 }).map((steps) => steps / 1009);
  const sometimes = <T>(off: T, on: fc.Arbitrary<T>) => fc.oneof(fc.constant(off), on);
  const eighths = (limit: number) =>
    fc.integer({ min: -8 * limit, max: 8 * limit }).map((steps) => steps / 8);
  const settings = fc.record({
    temperature: fc.constantFrom(0, 0.3, 1, 2.5),
    topK: fc.integer({ min: -1, max: 45 }),
    topP: sometimes(1, fraction),
    minP: sometimes(0, fraction),
    typicalP: sometimes(1, fraction),
    xtcProbability: fc.constantFrom(0, 1),
    xtcThreshold: fraction.map((value) => value ** 2),
    repeatPenalty: fc.constantFrom(1, 0.5, 1.3),
    repeatLastN: fc.integer({ min: -1, max: 12 }),
    frequencyPenalty: sometimes(0, eighths(1)),
    presencePenalty: sometimes(0, eighths(1)),
    minKeep: sometimes(0, fc.nat(12)),
    seed: fc.nat(),
  });
  const cases = fc.integer({ min: 1, max: 130 }).chain((size) => {
    const exactly = { minLength: size, maxLength: size };
    const id = fc.nat(size - 1);
    return fc.record({
      settings,
      logits: fc.array(eighths(4), exactly),
      allowed: fc
        .tuple(fc.constantFrom(1, 10, 19, 20), fc.array(fc.noBias(fc.nat(19)), exactly))
        .map(([density, rolls]) => rolls.map((roll) => roll < density)),
      biases: fc.array(fc.tuple(id, sometimes(-Infinity, eighths(5)))).map((pairs) => new Map(pairs)),
      history: fc.array(id, { maxLength: 20 }),
    });
  });

  it('leaves the same tokens with the same probabilities', () => {
    const property = fc.property(cases, (samplerCase) => {
      const expected = slowDistribution(samplerCase);
      fc.pre(expected.size > 0);
      const actual = distribution(samplerCase);
      expect([...actual.keys()].sort()).toEqual([...expected.keys()].sort());
      for (const [id, probability] of expected) expect(actual.get(id)).toBeCloseTo(probability, 9);
    });
    fc.assert(property, { seed: 3, numRuns: 3000 });
  });
});

describe('cuts', () => {
  it.each([
    [{ topK: 2 }, [0, 1]],
    [{ topP: 0.75 }, [0, 1, 2]],
    [{ topP: 0 }, [0]],
    [{ topK: 2, topP: 0.5 }, [0]],
    [{ minP: 0.6 }, [0, 1]],
    [{ minP: 1, minKeep: 3 }, [0, 1, 2]],
    [{ minP: 0.6, temperature: 100 }, [0, 1]],
    [{ topK: 1, minKeep: 3 }, [0]],
    [{ typicalP: 0.4 }, [1, 2]],
    [{ xtcProbability: 1, xtcThreshold: 0.15 }, [2, 3]],
    [{ xtcProbability: 1, xtcThreshold: 0.15, minKeep: 3 }, [0, 1, 2, 3]],
    [{ xtcProbability: 1, xtcThreshold: 0.15, temperature: 0 }, [2]],
  ])('%j of 0.4, 0.3, 0.2 and 0.1 leaves %j', (settings, expected) => {
    expect(survivors(falling, settings)).toEqual(expected);
  });

  it('stops top-p at a mass equal to its value, and typical only past it', () => {
    expect(survivors([0, 0, 0, 0], { topP: 0.5 })).toEqual([0, 1]);
    expect(survivors([0, 0, 0, 0], { typicalP: 0.5 })).toEqual([0, 1, 2]);
  });

  it('masks before it cuts', () => {
    expect(survivors(falling, { topK: 2 }, { allowed: [false, false, true, true] })).toEqual([2, 3]);
  });

  it('never lets a bias override the mask', () => {
    expect(survivors([0, 0], {}, { allowed: [true, false], biases: new Map([[1, 1e9]]) })).toEqual([0]);
  });
});

describe('the draw', () => {
  it('follows the distribution', () => {
    const tokens = draws(falling, {}, 20_000);
    falling.forEach((logit, id) =>
      expect(Math.abs(shareOf(id, tokens) - Math.exp(logit))).toBeLessThan(0.015),
    );
  });

  it('uses XTC as often as asked', () => {
    const tokens = draws(falling, { temperature: 0, xtcProbability: 0.25, xtcThreshold: 0.15 }, 10_000);
    expect(Math.abs(shareOf(2, tokens) - 0.25)).toBeLessThan(0.015);
  });

  it('repeats for a seed, and only then', () => {
    expect(draws(falling, { seed: 7 }, 100)).toEqual(draws(falling, { seed: 7 }, 100));
    expect(draws(falling, { seed: 7 }, 100)).not.toEqual(draws(falling, { seed: 8 }, 100));
    expect(draws(falling, { seed: -1 }, 100)).not.toEqual(draws(falling, { seed: -1 }, 100));
  });

  it('survives extreme settings', () => {
    expect(draws(falling, { temperature: Number.MIN_VALUE }, 3)).toEqual([0, 0, 0]);
    expect(survivors(falling, { temperature: 0 }, { biases: new Map([[3, 1e300]]) })).toEqual([3]);
    expect(survivors([1, 2], { temperature: 0, repeatPenalty: 1e-300 }, { history: [0] })).toEqual([0]);
  });
});

describe('failures', () => {
  it.each([NaN, Infinity])('reports a logit of %d wherever it lies', (broken) => {
    for (let at = 0; at < 100; at++) {
      const logits = Array.from({ length: 100 }, (_, id) => (id === at ? broken : -id));
      expect(() => survivors(logits, { topK: 3 })).toThrow(
        expect.objectContaining({ code: 'inference_failed' }),
      );
    }
  });

  it('ignores NaN in a token that is not allowed', () => {
    expect(survivors([NaN, 1], {}, { allowed: [false, true] })).toEqual([1]);
  });

  it('blames the bias when it bans every allowed token', () => {
    expect(() =>
      survivors([0, 0], {}, { allowed: [true, false], biases: new Map([[0, -Infinity]]) }),
    ).toThrow(
      expect.objectContaining({ code: 'invalid_request', message: expect.stringContaining('logitBias') }),
    );
  });

  it('blames the model when it rules out every allowed token', () => {
    expect(() => survivors([-Infinity], {})).toThrow(expect.objectContaining({ code: 'inference_failed' }));
  });
});
