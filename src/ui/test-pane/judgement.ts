import type { ValueFault } from '../../grammar/explain/schema/value-judge.ts';
import type { Verdict } from '../../grammar/explain/types.ts';

/** What is said of one test string. One past the work limit is `refused`, which must not cost the others theirs. */
export type Judgement =
  | Verdict
  | { outcome: 'valid' }
  | ({ outcome: 'invalid' } & ValueFault)
  | { outcome: 'refused'; reason: string };

export function fits({ outcome }: Judgement): boolean {
  return outcome === 'match' || outcome === 'valid';
}

/** As in "`/age` breaks `minimum: 0`." */
export function describeFault({ pointer, reason }: ValueFault): string {
  return `${pointer ? `\`${pointer}\`` : 'The value'} ${reason}.`;
}

export type JudgeText = (text: string) => Judgement;
