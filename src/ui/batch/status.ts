import type { LoadProgress } from '../../engine/index.ts';
import { countOf } from '../count-of.ts';
import { describeLoad, type Status } from '../run/status.ts';
import type { BatchState } from './batch-runner.svelte.ts';
import type { Batch } from './batch.svelte.ts';

interface Circumstances {
  /** How the page differs from the batch's job. */
  change?: string;
  /** Why the page's prompt cannot be asked of these rows. */
  fault?: string;
  progress?: LoadProgress;
}

/** The tone is `ok` only if every row has a whole answer that the constraint did not change. */
export function describeBatch(
  batch: Pick<Batch, 'tally' | 'left'>,
  state: BatchState,
  { change, fault, progress }: Circumstances,
): Status {
  const { done, flagged } = batch.tally;
  const rows = countOf(done + batch.left, 'row');
  if (state.phase === 'loading') return describeLoad(progress);
  if (state.phase === 'running') return { tone: 'busy', title: `Running ${rows}` };
  if (state.phase === 'failed' && state.batch === batch)
    return { tone: 'error', title: 'Failed', detail: state.message };
  if (done === 0)
    return {
      tone: fault ? 'info' : 'idle',
      title: rows,
      detail: fault ?? 'Run asks the prompt once for each.',
    };

  const next = change && `${change}, so Run starts a new batch and keeps this one.`;
  if (batch.left > 0) {
    const detail = `${done.toLocaleString('en')} of ${rows} have run. ${next ?? 'Run goes on from there.'}`;
    return { tone: 'warning', title: 'Unfinished', detail };
  }
  const faults = (['failed', 'cut off', 'overruled'] as const)
    .filter((flag) => flagged[flag] > 0)
    .map((flag) => `${flagged[flag].toLocaleString('en')} ${flag}`);
  if (faults.length > 0)
    return { tone: 'warning', title: 'Finished', detail: `Of ${rows}: ${faults.join(', ')}. ${next ?? ''}` };
  return next
    ? { tone: 'info', title: 'Out of date', detail: next }
    : { tone: 'ok', title: 'Finished', detail: `${rows} answered.` };
}

export function describeTimeLeft(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s left`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min left` : `${(seconds / 3600).toFixed(1)} h left`;
}
