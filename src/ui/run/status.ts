import type { LoadProgress } from '../../engine/index.ts';
import { KINDS, sameConstraint, type Constraint } from '../constraint.ts';
import type { Tone } from '../controls/tone.ts';
import { countOf } from '../format.ts';
import type { RunState } from './run-state.ts';

export interface Status {
  tone: Tone;
  title: string;
  detail?: string;
}

const LOAD_TITLES: Record<LoadProgress['phase'], string> = {
  download: 'Downloading the model',
  prepare: 'Preparing the model',
  check: 'Testing the model on this device',
};

/** The tone is `ok` only for a whole answer that was held to the grammar now in the editor. */
export function describeRun(state: RunState, inEditor: Constraint): Status {
  switch (state.phase) {
    case 'idle':
      return { tone: 'idle', title: 'Ready' };
    case 'checking':
      return { tone: 'busy', title: `Checking the ${nounOf(inEditor)}` };
    case 'loading':
      return {
        tone: 'busy',
        title: state.progress ? LOAD_TITLES[state.progress.phase] : 'Loading the model',
      };
    case 'generating':
      return { tone: 'busy', title: 'Generating' };
    case 'finished':
      return describeFinish(state, inEditor);
    case 'cancelled':
      return { tone: 'idle', title: 'Cancelled', detail: 'Nothing was generated.' };
    case 'stopped':
      return { tone: 'warning', title: 'Stopped', detail: 'The answer is unfinished.' };
    case 'refused':
      return sameConstraint(state.constraint, inEditor)
        ? { tone: 'error', title: `${KINDS[inEditor.kind].noun} refused`, detail: state.message }
        : { tone: 'idle', title: 'Ready' };
    case 'unavailable':
      return { tone: 'error', title: 'Model unavailable', detail: state.message };
    case 'failed':
      return { tone: 'error', title: 'Failed', detail: state.message };
  }
}

function describeFinish(
  { result, constraint, maxTokens }: Extract<RunState, { phase: 'finished' }>,
  inEditor: Constraint,
): Status {
  if (result.steered) {
    const limit = maxTokens === undefined ? 'the context' : `the limit of ${countOf(maxTokens, 'token')}`;
    return {
      tone: 'warning',
      title: 'Cut short',
      detail: `It was steered to a valid ending, to fit ${limit}.`,
    };
  }
  if (result.finishReason === 'length') {
    const limit =
      maxTokens !== undefined && result.usage.outputTokens >= maxTokens
        ? `It reached the limit of ${countOf(maxTokens, 'token')}.`
        : 'It filled the context.';
    return { tone: 'warning', title: 'Cut off', detail: `The answer is unfinished. ${limit}` };
  }
  if (!constraint)
    return { tone: 'info', title: 'Unconstrained', detail: `The ${nounOf(inEditor)} was not applied.` };
  if (!sameConstraint(constraint, inEditor)) {
    const detail =
      constraint.kind === inEditor.kind
        ? `The ${nounOf(constraint)} has changed since this answer.`
        : `This answer was held to the ${nounOf(constraint)}, not the ${nounOf(inEditor)}.`;
    return { tone: 'info', title: 'Out of date', detail };
  }
  const ignored = result.warnings.filter(({ code }) => code === 'keyword_ignored').length;
  if (ignored > 0) {
    return {
      tone: 'warning',
      title: 'Partly enforced',
      detail: `The answer may break ${countOf(ignored, 'ignored keyword')}.`,
    };
  }
  return { tone: 'ok', title: 'Complete', detail: `The answer fits the ${nounOf(constraint)}.` };
}

function nounOf({ kind }: Constraint): string {
  return KINDS[kind].noun.toLowerCase();
}
