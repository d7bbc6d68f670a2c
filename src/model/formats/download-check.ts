import { buildProgram, maxContextOf } from '../architectures/index.ts';
import { planFor } from '../load/plan.ts';
import type { DownloadOptions, OpenOptions } from './model-format.ts';

/** Any will do: it is the model that is judged. */
const TRIAL_CONTEXT_SIZE = 2;

/** A download with no load refuses what a load would: on `runsOn`, or else on every device. */
export function withCheck(options: DownloadOptions): OpenOptions {
  return {
    ...options,
    check(headers) {
      if (options.runsOn) planFor(headers, options.runsOn, options);
      else buildProgram(headers, Math.min(TRIAL_CONTEXT_SIZE, maxContextOf(headers)));
    },
  };
}
