import { nextTask } from '../../async/next-task.ts';
import type { Sequence } from '../../model/sequence.ts';
import { Chooser } from './chooser.ts';
import type { Job } from '../job.ts';
import { OutputWriter } from '../output/output-writer.ts';
import type { Completion, DecodeEvent } from '../../request/result.ts';
import { StatsMeter } from './stats-meter.ts';

/** The decode loop. However it ends, no forward pass is left running. */
export async function decode(
  job: Job,
  sequence: Sequence,
  signal: AbortSignal,
  onEvent: (event: DecodeEvent) => void,
): Promise<Completion> {
  const { prompt, request } = job;
  const meter = new StatsMeter();
  const chooser = new Chooser(job);
  const output = new OutputWriter(job);
  let forwardPasses = 0;
  const report = (): void =>
    output.readDeltas().forEach((delta) => onEvent({ ...delta, stats: meter.read() }));
  /** Writes what is forced and reports the step. Returns the tokens that the model has yet to read. */
  const finishStep = (): number[] => {
    for (const token of output.isCut ? [] : chooser.forced()) {
      output.write(token);
      meter.passesSaved++;
      if (output.isCut) break;
    }
    const unread = chooser.tokens.slice(meter.outputTokens);
    meter.countStep(unread.length, forwardPasses > 0);
    report();
    return unread;
  };

  // A grammar that no token can start is refused before the prompt costs anything.
  meter.timeMask(() => job.start.matcher?.mask() ?? job.freeMask);
  for (const token of request.replay) output.write(chooser.replay(token, output.isCut));
  sequence.keepPrefixOf(request.cachePrompt ? [...prompt, ...chooser.tokens] : []);
  meter.cachedTokens = Math.min(sequence.cachedLength, prompt.length);

  let pending = [...prompt, ...finishStep()].slice(sequence.length);
  while (!chooser.isOver && !output.isCut) {
    const [logits, mask] = await maskDuring(sequence.append(pending, signal), () =>
      meter.timeMask(() => chooser.mask()),
    );
    forwardPasses += forwardPasses === 0 ? 1 : sequence.passesFor(pending.length);
    const token = chooser.sample(logits, mask);
    if (token) output.write(token);
    pending = finishStep();
  }

  const usage = { promptTokens: prompt.length, outputTokens: meter.outputTokens, forwardPasses };
  const result: Completion = { ...output.finish(chooser), overruled: [], usage };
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
