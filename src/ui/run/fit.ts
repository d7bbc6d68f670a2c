import { listOf } from '../../grammar/explain/wording.ts';
import type { Checker } from '../check/checker.ts';
import { describeFault, fits, type Judgement } from '../test-pane/judgement.ts';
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
const VALID_IN_FENCE: Status = {
  tone: 'warning',
  title: 'The free answer holds a valid value',
  detail: 'It stands in a code fence, which a program would have to strip.',
};
const FENCED = /^```\w*\n(.*?)^```/ms;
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
  const { constraint } = job.question;
  const judge = async (text: string, asked = constraint): Promise<Judgement> =>
    (await checker.call('verdicts', asked, [text]))[0];
  if (fit && 'blockedIndex' in fit) {
    // A call may be valid in a layout that a run would not write.
    const toolFormat = constraint.toolFormat ?? fit.modelToolFormat;
    const call =
      constraint.kind === 'tools' ? await judge(result.text, { ...constraint, toolFormat }) : undefined;
    if (call?.outcome === 'valid') return fitting;
    if (call?.outcome === 'invalid') return misfit(describeFault(call));
    const token = quoted((result.steps ?? [])[fit.blockedIndex]);
    return misfit(`Its token ${fit.blockedIndex + 1}, ${token}, would have been blocked.`);
  }
  if (fit) return fit.isTriggered || constraint.kind === 'tools' ? fitting : UNTRIGGERED;

  const fenced = constraint.kind === 'schema' ? FENCED.exec(result.text)?.[1] : undefined;
  const inFence = fenced === undefined ? undefined : await judge(fenced);
  if (inFence?.outcome === 'valid') return VALID_IN_FENCE;
  const verdict = inFence?.outcome === 'invalid' ? inFence : await judge(result.text);
  if (verdict.outcome === 'refused') return { tone: 'error', title: 'Not judged', detail: verdict.reason };
  if (verdict.outcome === 'invalid') return misfit(describeFault(verdict));
  if (verdict.outcome === 'rejected')
    return misfit(`At line ${verdict.line}, column ${verdict.column} it needed ${listOf(verdict.expected)}.`);
  return fits(verdict) || fitting === CUT_OFF ? fitting : misfit('It ended too soon.');
}

function misfit(detail: string): Status {
  return { tone: 'error', title: 'The free answer would not have fitted', detail };
}
