import { words } from '../../request/wording.ts';
import { SAMPLER_NAMES, type SamplerName } from '../../request/sampler-settings.ts';
import type { Fields } from './fields.ts';
import { textOrStrings } from './schemas.ts';

/** Each sampler's letter, then its other names. */
const ALIASES: Record<SamplerName, string[]> = {
  penalties: ['e'],
  dry: ['d'],
  top_n_sigma: ['s'],
  top_k: ['k'],
  typ_p: ['y', 'typ', 'typical', 'typical_p'],
  top_p: ['p', 'nucleus'],
  min_p: ['m'],
  xtc: ['x'],
  temperature: ['t', 'temp'],
};

/** `samplers`: an array of names, or a string of letters. */
export function readSamplerOrder(fields: Fields): SamplerName[] | undefined {
  const given = fields.get('samplers', textOrStrings);
  if (given === undefined) return undefined;
  return [...given].flatMap((written) => {
    const spelling = written.replaceAll('-', '_');
    const name = SAMPLER_NAMES.find((known) => known === spelling || ALIASES[known].includes(spelling));
    if (!name)
      fields.warn(words`"${written}" in ${fields.field('samplers')} was ignored: there is no such sampler.`);
    return name ?? [];
  });
}
