import { modelOdds } from '../../sampling/odds.ts';
import type { Cursor } from '../cursor.ts';
import type { Decision, Revision } from './decision.ts';

const WIDTH = 3;
const DEPTH = 24;

interface Beam extends Revision {
  tokens: number[];
  logprob: number;
}

/**
 * The likeliest valid value that a beam search finds from its lead, where the values are too many to list. If none
 * ends within the search, this is the likeliest start of one.
 */
export async function bestValue({ job, model, ledger }: Decision, lead: Cursor): Promise<Revision> {
  const start = ledger.allTokensOf(lead);
  const mask = new Uint32Array(job.writable.length);
  const isWhole = ({ cursor, isEnd }: Beam): boolean => isEnd || cursor.place.last !== lead.place.last;
  let beams: Beam[] = [{ cursor: lead, tokens: start, logprob: 0 }];
  for (let depth = 0; depth < Math.min(DEPTH, model.room - start.length) && !isWhole(beams[0]); depth++) {
    const next = beams.filter(isWhole);
    for (const { cursor, tokens, logprob } of beams.filter((beam) => !isWhole(beam))) {
      const odds = modelOdds(job.start.sampler.biased((await model.read(tokens))[0]));
      cursor.position.allowed.paint(mask);
      for (const { token, logprob: added } of odds.top(WIDTH + 1, mask)) {
        const after = cursor.afterToken(token) as Cursor;
        // In an array, the bracket would leave the value out.
        if (
          after.place.container !== lead.place.container &&
          cursor.place.part === 'gap' &&
          after.place.part !== 'gap'
        )
          continue;
        next.push({
          cursor: after,
          isEnd: job.vocabulary.isEnd(token),
          tokens: [...tokens, token],
          logprob: logprob + added,
        });
      }
    }
    if (next.length === 0) break;
    beams = next.sort((a, b) => b.logprob - a.logprob).slice(0, WIDTH);
  }
  return beams.find(isWhole) ?? beams.find(({ cursor }) => cursor.pending.length === 0) ?? { cursor: lead };
}
