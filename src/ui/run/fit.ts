import { listOf } from '../../explain/wording.ts';
import type { Checker } from '../check/checker.ts';
import { hasTriggers, type Job } from './job.ts';
import type { RunState } from './run-state.ts';
import { describeRun, type Status } from './status.ts';

/** Whether a comparison's free answer would have fitted the constraint. Undefined while it is being written. */
export async function describeFit(checker: Checker, job: Job, state: RunState): Promise<Status | undefined> {
  if (state.phase !== 'finished') {
    const status = describeRun({ job, state }, job.question);
    return status.tone === 'busy' ? undefined : status;
  }
  if (hasTriggers({ ...job, isComparison: false }))
    return { tone: 'info', title: 'Not judged', detail: 'With triggers, only part of an answer has to fit.' };
  const [verdict] = await checker.call('verdicts', job.question.constraint, [state.result.text]);
  if (verdict.outcome === 'refused') return { tone: 'error', title: 'Not judged', detail: verdict.reason };
  if (verdict.outcome === 'rejected') {
    const detail = `At line ${verdict.line}, column ${verdict.column} it needed ${listOf(verdict.expected)}.`;
    return { tone: 'error', title: 'The free answer would not have fitted', detail };
  }
  if (state.result.finishReason === 'length')
    return { tone: 'warning', title: 'The free answer was cut off', detail: 'It fitted as far as it went.' };
  return verdict.outcome === 'match'
    ? { tone: 'ok', title: 'The free answer would have fitted' }
    : { tone: 'error', title: 'The free answer would not have fitted', detail: 'It ended too soon.' };
}
