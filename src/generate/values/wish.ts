import { verbatimDecoder } from '../../grammar/vocabulary/utf8.ts';
import type { Job } from '../job.ts';
import type { Weighing } from '../sampling/weigh.ts';
import type { Cursor } from './cursor.ts';

/** A blocked token with this probability is no stray one, if the model was shown that it is not allowed. */
const STRONG_RIVAL = 0.2;
const SIGN = /^\s*["']?[-−]$/;
const NUMERAL = /((?<![\p{L}\p{N}])[-−]\p{Sc}?)?\d[\d.,]*/gu;

/** The blocked token that the model means to write after `cursor`, if there is one. */
export function blockedWish(job: Job, weighing: Weighing, cursor: Cursor): number | undefined {
  const { favourite, isBlocked, removed } = weighing;
  const sign = blockedSign(job, weighing, cursor);
  if (sign !== undefined) return sign;
  // A sampler that draws at random has a fair chance of what the model means, unless most of that is blocked.
  if (isBlocked && (job.request.sampler.temperature <= 0 || removed > 0.5)) return favourite;
  return blockedWord(job, weighing, cursor);
}

/** A minus has several spellings, such as `-` and `"-`, so the model can want it although none is its favourite. */
function blockedSign(job: Job, { rivals }: Weighing, { place }: Cursor): number | undefined {
  if (place.part !== 'lead' && !(place.part === 'gap' && place.container?.kind === 'array')) return undefined;
  const signs = rivals.filter(({ token }) =>
    SIGN.test(verbatimDecoder().decode(job.vocabulary.bytesOf(token))),
  );
  const probability = signs.reduce((sum, sign) => sum + sign.probability, 0);
  if (probability < STRONG_RIVAL) return undefined;
  const numerals = [...inputOf(job).matchAll(NUMERAL)];
  const hasOnlyNegatives = numerals.length > 0 && numerals.every(([, sign]) => sign);
  return probability > 0.5 || hasOnlyNegatives ? signs[0].token : undefined;
}

/** Shown a list without JPY, a model wavers between a member and the JPY of its input. The input settles that. */
function blockedWord(job: Job, weighing: Weighing, { place }: Cursor): number | undefined {
  const { part, raw, closer } = place;
  const rival = weighing.rivals.at(0);
  if (!rival || rival.probability < STRONG_RIVAL || part !== 'scalar' || !closer) return undefined;

  const textWith = (token: number): string =>
    raw.slice(closer.length) + verbatimDecoder().decode(job.vocabulary.bytesOf(token));
  const input = inputOf(job);
  const allowed = [...weighing.shares].reduce((a, b) => (b[1] > a[1] ? b : a))[0];
  const isCopying = /[\p{L}\p{N}]$/u.test(textWith(rival.token)) && startsWord(input, textWith(rival.token));
  const own = textWith(allowed).replace(/".*/s, '');
  return isCopying && !startsWord(input.toLowerCase(), own.toLowerCase()) ? rival.token : undefined;
}

/** All the text that the request gives the model to copy from. */
export function inputOf({ request }: Job): string {
  const texts = (request.completion ?? []).filter((part) => typeof part === 'string');
  return [...request.messages.map(({ content }) => content), ...texts].join('\n');
}

function startsWord(input: string, start: string): boolean {
  for (let at = input.indexOf(start); at >= 0; at = input.indexOf(start, at + 1))
    if (!/[\p{L}\p{N}]/u.test(input.charAt(at - 1))) return true;
  return false;
}
