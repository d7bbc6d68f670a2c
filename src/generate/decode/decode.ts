import { nextTask } from '../../async/next-task.ts';
import type { Diagnostic } from '../../grammar/ir/diagnostic.ts';
import type { Sequence } from '../../model/sequence.ts';
import type { Completion, DecodeEvent } from '../../request/result.ts';
import type { Job } from '../job.ts';
import { OutputWriter } from '../output/output-writer.ts';
import { ValueReview } from '../values/value-review.ts';
import { Chooser } from './chooser.ts';
import { CopyGuesser } from './copy-guesser.ts';
import { ModelReader } from './model-reader.ts';
import { StatsMeter } from './stats-meter.ts';
import { StretchReview } from './stretch-review.ts';
import type { Review } from './review.ts';

/** The decode loop. However it ends, no forward pass is left running. */
export async function decode(
  job: Job,
  sequence: Sequence,
  signal: AbortSignal,
  onEvent: (event: DecodeEvent) => void,
): Promise<Completion & { warnings: Diagnostic[] }> {
  const { prompt, request } = job;
  const meter = new StatsMeter();
  const chooser = new Chooser(job);
  const output = new OutputWriter(job);
  const model = new ModelReader(sequence, prompt, signal, request.replay);
  const review: Review = job.values
    ? new ValueReview(job, job.values, chooser, model)
    : new StretchReview(job, chooser, model);
  const guesser =
    request.copyAhead && sequence.rowCost < 1
      ? new CopyGuesser(job.vocabulary, prompt, sequence.rowCost)
      : undefined;
  const guess = (): number[] =>
    chooser.isOver
      ? []
      : (guesser
          ?.guess(chooser.tokens, chooser.position)
          .slice(0, job.maxTokens - chooser.tokens.length - 1) ?? []);
  const report = (): void =>
    output.readDeltas().forEach((delta) => onEvent({ ...delta, stats: meter.read() }));
  const release = (length?: number): void => {
    for (const token of review.release(length)) {
      if (output.isCut) break;
      output.write(token);
      meter.countWritten(token.isUnasked === true);
    }
  };

  // A grammar that no token can start is refused before the prompt costs anything.
  meter.timeMask(() => job.start.matcher?.mask() ?? job.freeMask);
  for (const token of request.replay) {
    review.follow(chooser.replay(token, output.isCut));
    release();
  }
  await job.codes.prepare(sequence, signal);
  sequence.keepPrefixOf(request.cachePrompt ? [...prompt, ...chooser.tokens] : []);
  meter.cachedTokens = Math.min(sequence.cachedLength, prompt.length);

  for (let isDrawn = request.replay.length > 0; ;) {
    const { length } = chooser.tokens;
    const wasOver = chooser.isOver;
    for (const token of output.isCut ? [] : chooser.forced()) review.follow(token);
    const hasForced = chooser.tokens.length > length || chooser.isOver !== wasOver;
    // The pass that reads forced tokens also tells whether the model would have written them.
    const doubt = hasForced ? review.firstDoubt(length, isDrawn) : undefined;
    release(doubt ?? (chooser.isOver ? undefined : chooser.tokens.length));
    meter.countStep(chooser.tokens.length, model.passes > 0);
    report();
    if (output.isCut || (chooser.isOver && doubt === undefined)) break;

    const first = doubt ?? chooser.tokens.length;
    const rows = await maskDuring(model.read(chooser.tokens, chooser.tokens.length - first + 1, guess), () =>
      chooser.isOver ? undefined : meter.timeMask(() => chooser.mask()),
    );
    if (doubt !== undefined) review.hear(first, rows);
    isDrawn = false;
    if (chooser.isOver) continue;

    const logits = rows[chooser.tokens.length - first];
    const weighing = chooser.position ? chooser.weighAt(chooser.tokens.length, logits) : undefined;
    if (weighing && (await review.revise(logits, weighing))) continue;
    const token = chooser.sample(logits);
    if (token) await review.followDraw(token, weighing);
    isDrawn = true;
  }

  const written = output.finish(chooser);
  const { warnings = [], ...findings } = await review.finish(written.text);
  const usage = {
    promptTokens: prompt.length,
    outputTokens: meter.outputTokens,
    forwardPasses: model.passes,
  };
  const result: Completion = { ...written, ...findings, usage };
  report();
  onEvent({ type: 'done', result, stats: meter.read(true) });
  return { ...result, warnings };
}

async function maskDuring<Logits>(pass: Promise<Logits>, computeMask: () => unknown): Promise<Logits> {
  // A runtime awaits a few times before it hands work to its threads or the GPU, so the mask lets it go first.
  const mask = nextTask().then(computeMask);
  // Even if the mask fails, the pass must end before the next request may use the model.
  await Promise.allSettled([pass, mask]);
  const logits = await pass;
  await mask;
  return logits;
}
