import { listOf } from '../../grammar/explain/wording.ts';
import type { Checker } from '../check/checker.ts';
import type { RunSpec } from './run-spec.ts';
import type { RunState } from './run-state.ts';
import { describeRun, type Status } from './status.ts';
import { quoted } from './tokens/spelling.ts';

const FITS: Status = { tone: 'ok', title: 'The free answer would have fitted' };
const CUT_OFF: Status = {
  tone: 'warning',
  title: 'The free answer was cut off',
  detail: 'It fitted as far as it went.',
};
const UNTRIGGERED: Status = {
  tone: 'info',
  title: 'The free answer fired no trigger',
  detail: 'So none of it had to fit.',
};

/** Whether a comparison's free answer would have fitted the constraint. Undefined while it is being written. */
export async function describeFit(
  checker: Checker,
  job: RunSpec,
  state: RunState,
): Promise<Status | undefined> {
  if (state.phase !== 'finished') {
    const status = describeRun({ job, state }, job.question);
    return status.tone === 'busy' ? undefined : status;
  }
  const { result, fit } = state;
  const fitting = result.finishReason === 'length' ? CUT_OFF : FITS;
  if (fit && 'blockedIndex' in fit) {
    const token = quoted((result.steps ?? [])[fit.blockedIndex]);
    return misfit(`Its token ${fit.blockedIndex + 1}, ${token}, would have been blocked.`);
  }
  if (fit) return fit.isTriggered || job.question.constraint.kind === 'tools' ? fitting : UNTRIGGERED;

  const [verdict] = await checker.call('verdicts', job.question.constraint, [result.text]);
  if (verdict.outcome === 'refused') return { tone: 'error', title: 'Not judged', detail: verdict.reason };
  if (verdict.outcome === 'rejected')
    return misfit(`At line ${verdict.line}, column ${verdict.column} it needed ${listOf(verdict.expected)}.`);
  return verdict.outcome === 'match' || fitting === CUT_OFF ? fitting : misfit('It ended too soon.');
}

function misfit(detail: string): Status {
  return { tone: 'error', title: 'The free answer would not have fitted', detail };
}
