import type { Candidates, DrawPlan } from './candidates.ts';
import { cutMinP, cutTopChoices, cutTopNSigma, cutTopP, cutTypical } from './cuts.ts';
import { Dry } from './dry.ts';
import { Penalties } from './penalties.ts';
import type { SamplerName, SamplerSettings } from '../../request/sampler-settings.ts';
import { scale, temperatureFor, weigh } from './temperature.ts';

/** Over this, no two tokens can both reach XTC's threshold. */
const MAX_XTC_THRESHOLD = 0.5;

const IS_ON: Record<SamplerName, (settings: SamplerSettings) => boolean> = {
  penalties: (s) => s.repeatPenalty !== 1 || s.frequencyPenalty !== 0 || s.presencePenalty !== 0,
  dry: (s) => s.dryMultiplier !== 0 && s.dryPenaltyLastN !== 0,
  top_n_sigma: (s) => s.topNSigma > 0,
  top_k: (s) => s.topK > 0,
  typ_p: (s) => s.typicalP < 1,
  top_p: (s) => s.topP < 1,
  min_p: (s) => s.minP > 0,
  xtc: (s) => s.xtcProbability > 0 && s.xtcThreshold <= MAX_XTC_THRESHOLD,
  temperature: () => true,
};

const isPenalty = (name: SamplerName): boolean => name === 'penalties' || name === 'dry';
const keepsBest = (name: SamplerName): boolean => !isPenalty(name) && name !== 'typ_p' && name !== 'xtc';

/** The steps that `samplers` lists and the settings turn on. */
export class Chain {
  readonly #settings: SamplerSettings;
  readonly #random: () => number;
  readonly #penalties: Penalties;
  readonly #dry: Dry | undefined;
  /** The penalties before any cut. They touch few logits, so they run before the candidates are chosen. */
  readonly #leading: SamplerName[];
  readonly #steps: SamplerName[];
  #scratch: Float32Array | undefined;

  constructor(settings: SamplerSettings, random: () => number, bytesOf?: (token: number) => Uint8Array) {
    const steps = settings.samplers.filter((name) => IS_ON[name](settings));
    const firstCut = steps.findIndex((name) => !isPenalty(name));
    this.#settings = settings;
    this.#random = random;
    this.#penalties = new Penalties(settings);
    if (steps.includes('dry')) {
      if (!bytesOf) throw new TypeError("DRY needs the tokens' bytes.");
      this.#dry = new Dry(settings, bytesOf);
    }
    this.#leading = steps.splice(0, firstCut === -1 ? steps.length : firstCut);
    this.#steps = steps;
  }

  accept(token: number): void {
    this.#penalties.accept(token);
    this.#dry?.accept(token);
  }

  /** Once for each set of logits, however many draws follow. */
  adjust(logits: Float32Array): void {
    for (const name of this.#leading) this.#penalise(name, logits);
  }

  plan(): DrawPlan {
    const { temperature, dynatempRange, topK, xtcProbability } = this.#settings;
    const steps = this.#steps.filter((name) => name !== 'xtc' || this.#random() < xtcProbability);
    const isGreedy = temperature === 0 && dynatempRange <= 0 && steps.includes('temperature');
    const needsOnlyBest = isGreedy && steps.slice(0, steps.indexOf('temperature')).every(keepsBest);
    return {
      needed: needsOnlyBest ? 1 : steps[0] === 'top_k' ? topK : Infinity,
      narrow: (candidates) => this.#narrow(candidates, steps),
    };
  }

  #narrow(candidates: Candidates, steps: SamplerName[]): void {
    // A last temperature goes into the softmax, where no value can overflow.
    const endsWithTemperature = steps.at(-1) === 'temperature';
    const others = endsWithTemperature ? steps.slice(0, -1) : steps;
    if (others.some((name) => isPenalty(name) || name === 'temperature')) {
      // These change logits, which a second draw must find as they were.
      if (this.#scratch?.length !== candidates.logits.length)
        this.#scratch = new Float32Array(candidates.logits.length);
      this.#scratch.set(candidates.logits);
      candidates.logits = this.#scratch;
    }
    for (const name of others) this.#run(name, candidates);
    weigh(candidates, endsWithTemperature ? temperatureFor(candidates, this.#settings) : 1);
  }

  #run(name: SamplerName, candidates: Candidates): void {
    const settings = this.#settings;
    const minKeep = Math.max(1, settings.minKeep);
    switch (name) {
      case 'top_n_sigma':
        return cutTopNSigma(candidates, settings.topNSigma);
      case 'top_k':
        return candidates.keepTop(settings.topK);
      case 'typ_p':
        return cutTypical(candidates, settings.typicalP, minKeep);
      case 'top_p':
        return cutTopP(candidates, settings.topP, minKeep);
      case 'min_p':
        return cutMinP(candidates, settings.minP, minKeep);
      case 'xtc':
        return cutTopChoices(candidates, settings.xtcThreshold, minKeep);
      case 'temperature':
        return scale(candidates, temperatureFor(candidates, settings));
      default:
        return this.#penalise(name, candidates.logits);
    }
  }

  #penalise(name: SamplerName, logits: Float32Array): void {
    (name === 'dry' ? this.#dry : this.#penalties)?.apply(logits);
  }
}
