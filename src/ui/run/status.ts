import type { LoadProgress } from '../../engine/index.ts';
import { sameConstraint, type Constraint } from '../constraint.ts';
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
      return { tone: 'busy', title: 'Checking the grammar' };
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
        ? { tone: 'error', title: 'Grammar refused', detail: state.message }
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
  if (result.finishReason === 'length') {
    const limit =
      maxTokens !== undefined && result.usage.outputTokens >= maxTokens
        ? `It reached the limit of ${countOf(maxTokens, 'token')}.`
        : 'It filled the context.';
    return { tone: 'warning', title: 'Cut off', detail: `The answer is unfinished. ${limit}` };
  }
  if (!constraint) return { tone: 'info', title: 'Unconstrained', detail: 'The grammar was not applied.' };
  if (!sameConstraint(constraint, inEditor)) {
    return { tone: 'info', title: 'Out of date', detail: 'The grammar has changed since this answer.' };
  }
  return { tone: 'ok', title: 'Complete', detail: 'The answer fits the grammar.' };
}
