import type { Reply } from './contenders.ts';
import { intervalByResampling, intervalOfShare } from './intervals.ts';
import type { Row, Scorer } from './scorer.ts';

export interface Answered extends Reply {
  row: Row;
}

const percent = (share: number): string => `${(100 * share).toFixed(0)}%`;

/** One contender's score on one task, in a line. */
export function report(answered: Answered[], scorer: Scorer): string {
  const scoreOf = (some: Answered[]): ReturnType<Scorer['score']> =>
    scorer.score(
      some.map(({ row }) => row),
      some.map(({ answer }) => answer),
    );
  const accuracyOf = (some: Answered[]): string => {
    const { score } = scoreOf(some);
    return `${percent(score)} right (${intervalOfShare(score, some.length).map(percent).join(' to ')})`;
  };

  const { score, invented } = scoreOf(answered);
  const facts = [`${answered.length} rows`];
  if (invented === undefined) facts.push(accuracyOf(answered));
  else {
    const [low, high] = intervalByResampling(answered, (sample) => scoreOf(sample).score);
    facts.push(`F1 ${score.toFixed(2)} (${low.toFixed(2)} to ${high.toFixed(2)})`);
    facts.push(`${percent(invented)} of values not in the text`);
  }
  const faults = answered.filter(({ fault }) => fault !== undefined).length;
  if (faults > 0) facts.push(`${faults} with no answer`);
  if (answered.length > 1 && answered[0].confidence !== undefined) {
    const surestFirst = answered.toSorted((a, b) => (b.confidence ?? 0) - (a.confidence ?? 0));
    const half = answered.length >> 1;
    facts.push(`the surer half ${accuracyOf(surestFirst.slice(0, half))}`);
    facts.push(`the rest ${accuracyOf(surestFirst.slice(half))}`);
  }
  return facts.join('; ');
}
