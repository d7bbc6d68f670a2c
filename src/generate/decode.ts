import { nextTask } from '../errors/next-task.ts';
import type { Sequence } from '../model/sequence.ts';
import { Draft } from './draft.ts';
import type { Job } from './job.ts';
import type { Completion, DecodeEvent } from './result.ts';
import { StatsMeter } from './stats-meter.ts';

/** The decode loop. However it ends, no forward pass is left running. */
export async function decode(
  job: Job,
  sequence: Sequence,
  signal: AbortSignal,
  onEvent: (event: DecodeEvent) => void,
): Promise<Completion> {
  const { prompt, constraint } = job;
  const meter = new StatsMeter();
  const draft = new Draft(job);
  let forwardPasses = 0;
  const report = (): void =>
    draft.readDeltas().forEach((delta) => onEvent({ ...delta, stats: meter.read() }));
  /** Writes what is forced and reports the step. Returns the tokens that the model has yet to read. */
  const finishStep = (): number[] => {
    const before = draft.tokens.length;
    draft.writeForced();
    meter.passesSaved += draft.tokens.length - before;
    const unread = draft.tokens.slice(meter.outputTokens);
    meter.countStep(unread.length, forwardPasses > 0);
    report();
    return unread;
  };

  // A grammar that no token can start is refused before the prompt costs anything.
  meter.timeMask(() => constraint.mask());
  draft.writeReplayed();
  await sequence.keepPrefixOf(job.cachePrompt ? [...prompt, ...draft.tokens] : []);
  meter.cachedTokens = Math.min(sequence.cachedLength, prompt.length);

  let pending = [...prompt, ...finishStep()].slice(sequence.length);
  while (!draft.isOver) {
    const [logits, mask] = await maskDuring(sequence.append(pending, signal), () =>
      meter.timeMask(() => draft.mask()),
    );
    forwardPasses += forwardPasses === 0 ? 1 : sequence.passesFor(pending.length);
    draft.writeSampled(logits, mask);
    pending = finishStep();
  }

  const usage = { promptTokens: prompt.length, outputTokens: meter.outputTokens, forwardPasses };
  const result: Completion = { ...draft.finish(), usage };
  report();
  onEvent({ type: 'done', result, stats: meter.read() });
  return result;
}

async function maskDuring(
  pass: Promise<Float32Array>,
  computeMask: () => Uint32Array,
): Promise<[logits: Float32Array, mask: Uint32Array]> {
  // A runtime awaits a few times before it hands work to its threads or the GPU, so the mask lets it go first.
  const mask = nextTask().then(computeMask);
  // Even if the mask fails, the pass must end before the next request may use the model.
  await Promise.allSettled([pass, mask]);
  return [await pass, await mask];
}
