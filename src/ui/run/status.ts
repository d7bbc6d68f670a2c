import type { GenerateResult, LoadProgress } from '../../engine/index.ts';
import { KINDS, sameConstraint, type Constraint } from '../constraint.ts';
import type { Tone } from '../controls/tone.ts';
import { countOf } from '../count-of.ts';
import { constraintOf, hasTriggers, type RunSpec } from './run-spec.ts';
import type { Question } from './request.ts';
import type { RunState } from './run-state.ts';

export interface Status {
  tone: Tone;
  title: string;
  detail?: string;
}

export const READY: Status = { tone: 'idle', title: 'Ready' };

export const BUSY_ELSEWHERE: Status = {
  tone: 'busy',
  title: 'Busy',
  detail: 'The model is working on a batch, or in another workspace.',
};

const LOAD_TITLES: Record<LoadProgress['phase'], string> = {
  download: 'Downloading the model',
  prepare: 'Preparing the model',
  check: 'Testing the model on this device',
};

/** The tone is `ok` only for a whole answer to the question now on the page, held to its constraint and not changed by it. */
export function describeRun(
  { job, state }: { job: RunSpec; state: RunState },
  onPage: Question,
  progress?: LoadProgress,
): Status {
  const { constraint } = job.question;
  switch (state.phase) {
    case 'checking':
      return { tone: 'busy', title: `Checking the ${nounOf(constraint)}` };
    case 'loading':
      return describeLoad(progress);
    case 'generating':
      return { tone: 'busy', title: job.isComparison ? 'Generating with no constraint' : 'Generating' };
    case 'finished':
      return markedIfStale(describeCut(state) ?? describeWhole(state.result, job), job, onPage);
    case 'cancelled':
      return { tone: 'idle', title: 'Cancelled', detail: 'Nothing was generated.' };
    case 'stopped':
      return markedIfStale(
        { tone: 'warning', title: 'Stopped', detail: 'The answer is unfinished.' },
        job,
        onPage,
      );
    case 'refused':
      return sameConstraint(constraint, onPage.constraint)
        ? { tone: 'error', title: `${KINDS[constraint.kind].noun} refused`, detail: state.message }
        : READY;
    case 'unavailable':
      return { tone: 'error', title: 'Model unavailable', detail: state.message };
    case 'failed':
      return {
        tone: 'error',
        title: state.code === 'value_out_of_range' ? 'Out of range' : 'Failed',
        detail: state.message,
      };
  }
}

export function describeLoad(progress: LoadProgress | undefined): Status {
  return { tone: 'busy', title: progress ? LOAD_TITLES[progress.phase] : 'Loading the model' };
}

function describeCut({ result, maxTokens }: Extract<RunState, { phase: 'finished' }>): Status | undefined {
  if (result.finishReason !== 'length') return undefined;
  if (result.steered) {
    const limit = maxTokens === undefined ? 'the context' : `the limit of ${countOf(maxTokens, 'token')}`;
    return {
      tone: 'warning',
      title: 'Cut short',
      detail: `It was steered to a valid ending, to fit ${limit}.`,
    };
  }
  const limit =
    maxTokens !== undefined && result.usage.outputTokens >= maxTokens
      ? `It reached the limit of ${countOf(maxTokens, 'token')}.`
      : 'It filled the context.';
  return { tone: 'warning', title: 'Cut off', detail: `The answer is unfinished. ${limit}` };
}

function describeWhole({ warnings, steps, toolCalls, overruled }: GenerateResult, job: RunSpec): Status {
  const noun = nounOf(job.question.constraint);
  if (!constraintOf(job)) return { tone: 'info', title: 'Unconstrained', detail: `No ${noun} applied.` };
  const last = steps?.at(-1);
  if (hasTriggers(job) && last?.special === 'end' && last.phase !== 'constrained')
    return { tone: 'info', title: 'No trigger fired', detail: `So the ${noun} never applied.` };
  const ignored = warnings.filter(({ code }) => code === 'keyword_ignored').length;
  const subject = hasTriggers(job) ? 'From its trigger on, the answer' : 'The answer';
  const fit = !toolCalls
    ? `${subject} fits the ${noun}`
    : toolCalls.length > 0
      ? `The model made ${countOf(toolCalls.length, 'valid call')}`
      : 'The model answered without a call';
  const validity = ignored > 0 ? `The answer may break ${countOf(ignored, 'ignored keyword')}` : fit;
  if (overruled.length > 0) {
    const what = `${countOf(overruled.length, overruled[0].span ? 'part' : 'value')} ${overruled.length > 1 ? 'are' : 'is'}`;
    const detail = `${validity}, ${ignored > 0 ? 'and' : 'but'} ${what} not what the model meant.`;
    return { tone: 'warning', title: 'Overruled', detail };
  }
  const guesses = warnings.filter(({ code }) => code === 'guess_left_out');
  const detail = [`${validity}.`, ...guesses.map(({ message }) => message)].join(' ');
  if (ignored > 0) return { tone: 'warning', title: 'Partly enforced', detail };
  return { tone: 'ok', title: 'Complete', detail };
}

/** A warning stays one, so that an edit cannot hide a cut. */
function markedIfStale(status: Status, job: RunSpec, onPage: Question): Status {
  const change = changeSince(job, onPage);
  if (!change) return status;
  return status.tone === 'warning'
    ? { ...status, detail: `${status.detail} ${change}` }
    : { tone: 'info', title: 'Out of date', detail: change };
}

function changeSince(job: RunSpec, { constraint, system, prompt }: Question): string | undefined {
  const held = constraintOf(job);
  if (held && held.kind !== constraint.kind)
    return `This answer was held to the ${nounOf(held)}, not the ${nounOf(constraint)}.`;
  if (held && !sameConstraint(held, constraint))
    return `The ${nounOf(held)} ${held.kind === 'tools' ? 'have' : 'has'} changed since this answer.`;
  if (job.question.prompt !== prompt || job.question.system !== system)
    return 'The prompt has changed since this answer.';
  return undefined;
}

export function nounOf({ kind }: Constraint): string {
  return KINDS[kind].noun.toLowerCase();
}
