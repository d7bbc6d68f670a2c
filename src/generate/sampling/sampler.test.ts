import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { modelOdds, type Odds } from './odds.ts';
import { Sampler } from './sampler.ts';
import {
  defaultSamplerSettings,
  SAMPLER_NAMES,
  type SamplerSettings,
} from '../../request/sampler-settings.ts';
import { pieceOf, slowDistribution, slowMirostat, type SamplerCase } from './testing/slow-distribution.ts';

const noCuts = { ...defaultSamplerSettings, temperature: 1, topK: 0, topP: 1, minP: 0, seed: 1 };

function maskOf(allowed: boolean[]) {
  const mask = new Uint32Array(Math.ceil(allowed.length / 32));
  allowed.forEach((isAllowed, id) => (mask[id >> 5] |= Number(isAllowed) << id));
  return mask;
}

function distribution({ settings, logits, allowed, biases, history }: SamplerCase) {
  const sampler = new Sampler(settings, biases, logits.length, (id) => Buffer.from(pieceOf(id)));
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
    samplers: sometimes<SamplerSettings['samplers']>(SAMPLER_NAMES, fc.shuffledSubarray([...SAMPLER_NAMES])),
    dryMultiplier: fc.constantFrom(0, 0.8, 3),
    dryBase: fc.constantFrom(1, 1.75),
    dryAllowedLength: fc.nat(3),
    dryPenaltyLastN: sometimes(-1, fc.nat(20)),
    drySequenceBreakers: fc.subarray([':', 'bc', 'aaa', 'é']),
    topNSigma: sometimes(
      -1,
      fraction.map((value) => 3 * value),
    ),
    dynatempRange: fc.constantFrom(0, 0, 0.5, 2),
    dynatempExponent: fc.constantFrom(0.5, 1, 2),
    mirostat: fc.constant(0),
    mirostatTau: fc.constant(5),
    mirostatEta: fc.constant(0.1),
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
      history: fc.array(fc.oneof(id, { weight: 6, arbitrary: fc.nat(Math.min(2, size - 1)) }), {
        maxLength: 24,
        size: 'max',
      }),
    });
  });

  it('leaves the same tokens with the same probabilities', () => {
    const property = fc.property(cases, (samplerCase) => {
      const expected = slowDistribution(samplerCase);
      fc.pre(expected.size > 0);
      const actual = distribution(samplerCase);
      expect([...actual.keys()].sort()).toEqual([...expected.keys()].sort());
      // The definition rounds logits to 32 bits after the temperature; the sampler need not.
      for (const [id, probability] of expected) expect(actual.get(id)).toBeCloseTo(probability, 5);
    });
    fc.assert(property, { seed: 3, numRuns: 2000 });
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
    [{ topNSigma: 1 }, [0, 1]],
    [{ topNSigma: 2 }, [0, 1, 2]],
    [{ minP: 0.6, temperature: 100, samplers: ['temperature', 'min_p'] as const }, [0, 1, 2, 3]],
    [{ topK: 1, temperature: 0, samplers: [] }, [0, 1, 2, 3]],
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

describe('DRY', () => {
  const penalties = (history: number[], settings: Partial<SamplerSettings> = {}) => {
    const logits = new Float32Array(6);
    const all = { ...noCuts, dryMultiplier: 1, dryBase: 2, ...settings };
    const sampler = new Sampler(all, new Map(), 6, (id) => Buffer.from(pieceOf(id)));
    history.forEach((token) => sampler.accept(token));
    sampler.sample(logits, Uint32Array.of(63));
    return Array.from(logits, Math.abs);
  };

  it('grows with the run that a token would repeat', () => {
    expect(penalties([0, 1, 2, 3, 0])).toEqual([0, 0, 0, 0, 0, 0]);
    expect(penalties([0, 1, 2, 3, 0, 1])).toEqual([0, 0, 1, 0, 0, 0]);
    expect(penalties([0, 1, 2, 3, 0, 1, 2])).toEqual([0, 0, 0, 2, 0, 0]);
  });

  it('stops at a breaker, even one that spans tokens, and spares a token that holds one', () => {
    expect(penalties([0, 1, 2, 3, 0, 1, 2], { drySequenceBreakers: ['ab'] })).toEqual([0, 0, 0, 0, 0, 0]);
    expect(penalties([0, 1, 4, 0, 1])).toEqual([0, 0, 0, 0, 0, 0]);
  });

  it('keeps a huge penalty finite', () => {
    const [penalty] = penalties(Array(5000).fill(0), { dryPenaltyLastN: -1 });
    expect(penalty).toBeGreaterThan(1e38);
    expect(penalty).toBeLessThan(Infinity);
  });
});

describe.each([1, 2] as const)('Mirostat %d', (mirostat) => {
  const zipf = (step: number) =>
    Array.from({ length: 300 }, (_, id) =>
      Math.fround(-1.1 * Math.log(1 + ((7 * id + step) % 300)) + Math.sin(id) / 9),
    );
  const mask = maskOf(Array(300).fill(true));

  it.each([2, 4])('follows its formulas, and holds the surprise near %d bits', (mirostatTau) => {
    const settings = { ...defaultSamplerSettings, mirostat, mirostatTau, temperature: 0.9, topK: 1, seed: 2 };
    const sampler = new Sampler(settings, new Map(), 300);
    let [mu, surprises] = [2 * mirostatTau, 0];
    for (let step = 0; step < 300; step++) {
      const expected = slowMirostat(zipf(step), settings, mu);
      const logits = Float32Array.from(zipf(step));
      // Neither a token that was not drawn, nor a draw that was made again, moves the bound.
      sampler.accept(step);
      sampler.sample(logits, mask);
      const token = sampler.resample(logits, mask) as number;
      expect(
        sampler
          .lastOdds()
          .top(300)
          .map((one) => one.token),
      ).toEqual([...expected.keys()]);
      const surprise = -Math.log2(expected.get(token) as number);
      expect(-sampler.lastOdds().logprobOf(token) / Math.LN2).toBeCloseTo(surprise, 6);
      sampler.accept(token);
      mu -= 0.1 * (surprise - mirostatTau);
      surprises += surprise;
    }
    expect(Math.abs(surprises / 300 - mirostatTau)).toBeLessThan(0.25);
  });

  it('copes with one token, equal logits and no temperature', () => {
    expect(survivors([1, 2], { mirostat }, { allowed: [true, false] })).toEqual([0]);
    expect(survivors([0, 0, 0], { mirostat })).toEqual([0, 1, 2]);
    expect(survivors([0, 0, 0], { mirostat, mirostatTau: 0 })).toEqual([0]);
    expect(survivors([1, 3, 2], { mirostat, temperature: 0 })).toEqual([1]);
  });
});

describe('odds', () => {
  const rounded = (odds: Odds, count: number) =>
    odds.top(count).map(({ token, logprob }) => [token, Number(Math.exp(logprob).toFixed(3))]);

  it("are the model's own before sampling, and what the mask and the cuts left after it", () => {
    const logits = Float32Array.from([...falling, NaN], (logit) => logit + 90);
    const before = modelOdds(logits);
    const sampler = new Sampler({ ...noCuts, topK: 2 }, new Map([[1, -Infinity]]), 5);
    sampler.sample(logits, Uint32Array.of(0b1111));
    expect(rounded(before, 2)).toEqual([
      [0, 0.4],
      [1, 0.3],
    ]);
    expect([rounded(before, 0).length, rounded(before, 99).length]).toEqual([0, 4]);
    expect(before.logprobOf(3)).toBeCloseTo(Math.log(0.1), 4);
    expect(rounded(sampler.lastOdds(), 99)).toEqual([
      [0, 0.667],
      [2, 0.333],
    ]);
    expect(sampler.lastOdds().logprobOf(3)).toBe(-Infinity);
  });

  it('are the same in a second draw, when a late step changes logits', () => {
    const settings = { ...noCuts, temperature: 2, presencePenalty: 1, topK: 3 };
    const sampler = new Sampler(
      { ...settings, samplers: ['top_k', 'temperature', 'penalties'] },
      new Map(),
      4,
    );
    const logits = Float32Array.from(falling);
    sampler.accept(0);
    sampler.sample(logits, Uint32Array.of(15));
    const first = rounded(sampler.lastOdds(), 4);
    sampler.resample(logits, Uint32Array.of(15));
    expect(first.map(([token]) => token)).toEqual([1, 2, 0]);
    expect(rounded(sampler.lastOdds(), 4)).toEqual(first);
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
