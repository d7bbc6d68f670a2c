import { verbatimDecoder } from '../../grammar/vocabulary/utf8.ts';
import type { Job } from '../job.ts';
import type { Weighing } from '../sampling/weigh.ts';
import type { Cursor } from './cursor.ts';

/** A blocked token with this probability is no stray one, if the model was shown that it is not allowed. */
export const STRONG_RIVAL = 0.2;
const FAINTEST_SIGN = 0.01;
const SIGN = /^\s*["']?[-−]$/;
const NUMERAL = /((?<![\p{L}\p{N}])[-−]\p{Sc}?)?\d[\d.,]*/gu;

/** The blocked token that the model plainly means to write after `cursor`, if there is one. */
export function blockedWish(job: Job, weighing: Weighing, cursor: Cursor): number | undefined {
  const { favourite, isBlocked, removed } = weighing;
  const sign = blockedSign(job, weighing, cursor);
  if (sign !== undefined) return sign;
  // A sampler that draws at random has a fair chance of what the model means, unless most of that is blocked.
  return isBlocked && (job.request.sampler.temperature <= 0 || removed > 0.5) ? favourite : undefined;
}

/** A minus has several spellings, such as `-` and `"-`, so the model can want it although none is its favourite. */
function blockedSign(job: Job, { rivals }: Weighing, { place }: Cursor): number | undefined {
  if (place.part !== 'lead' && !(place.part === 'gap' && place.container?.kind === 'array')) return undefined;
  const signs = rivals.filter(
    ({ token, probability }) =>
      probability >= FAINTEST_SIGN && SIGN.test(verbatimDecoder().decode(job.vocabulary.bytesOf(token))),
  );
  const probability = signs.reduce((sum, sign) => sum + sign.probability, 0);
  if (probability < STRONG_RIVAL) return undefined;
  const numerals = [...inputOf(job).matchAll(NUMERAL)];
  const hasOnlyNegatives = numerals.length > 0 && numerals.every(([, sign]) => sign);
  return probability > 0.5 || hasOnlyNegatives ? signs[0].token : undefined;
}

/** All the text that the request gives the model to copy from. */
export function inputOf({ request }: Job): string {
  const texts = (request.completion ?? []).filter((part) => typeof part === 'string');
  return [...request.messages.map(({ content }) => content), ...texts].join('\n');
}
