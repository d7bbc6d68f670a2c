import type { Engine } from '../../engine/index.ts';
import type { ToolFormatName } from '../../grammar/frontends/tools/index.ts';
import { EngineError } from '../../request/engine-error.ts';
import type { Step } from '../../request/step.ts';
import { requestFor, type RunSpec } from './run-spec.ts';

/** What the constraint makes of a free answer's tokens. */
export type ReplayedFit =
  { blockedIndex: number; modelToolFormat: ToolFormatName } | { isTriggered: boolean };

/** For triggers and tools, where only the engine knows which part of an answer has to fit. */
export async function replayedFit(
  job: RunSpec,
  steps: readonly Step[],
  engine: Engine,
  signal: AbortSignal,
): Promise<ReplayedFit> {
  const replay = steps.map(({ id }) => id);
  try {
    const request = {
      ...(await requestFor(job)),
      replay,
      maxTokens: replay.length,
      closeInTime: false,
      whenOverruled: 'report' as const,
      signal,
    };
    const { steps: replayed = [] } = await engine.generate(request);
    return { isTriggered: replayed.some(({ phase }) => phase === 'constrained') };
  } catch (error) {
    const [name, index] = (error instanceof EngineError && error.path) || [];
    if (name !== 'replay' || typeof index !== 'number') throw error;
    return { blockedIndex: index, modelToolFormat: (await engine.properties()).toolFormat as ToolFormatName };
  }
}
