import { adjustLogit, type Candidates } from './candidates.ts';
import type { SamplerSettings } from '../../request/sampler-settings.ts';

/** With a range, the temperature rises with the candidates' entropy as a share of the most it could be. */
export function temperatureFor(candidates: Candidates, settings: SamplerSettings): number {
  const { temperature, dynatempRange, dynatempExponent } = settings;
  if (dynatempRange <= 0 || candidates.count === 1) return temperature;
  candidates.softmax();
  const [low, high] = [Math.max(0, temperature - dynatempRange), temperature + dynatempRange];
  const doubt = Math.min(1, candidates.entropy() / Math.log(candidates.count));
  return low + (high - low) * doubt ** dynatempExponent;
}

/** Sets the probabilities to draw with. */
export function weigh(candidates: Candidates, temperature: number): void {
  if (temperature === 0) candidates.keepTop(1);
  candidates.softmax(temperature || 1);
}

/** Divides the logits, for the steps that come after the temperature. */
export function scale(candidates: Candidates, temperature: number): void {
  if (temperature === 0) return candidates.keepTop(1);
  const { ids, logits } = candidates;
  for (const id of ids) adjustLogit(logits, id, logits[id] / temperature);
}
