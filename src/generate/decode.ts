import type { Vocabulary } from '../grammar/index.ts';
import type { Sampler } from '../sampling/sampler.ts';
import type { Constraint } from './constraint.ts';
import type { Context } from './context.ts';
import { nextTask } from './next-task.ts';
import { OutputText } from './output-text.ts';
import type { FinishReason, Completion, DecodeEvent } from './result.ts';
import { StatsMeter } from './stats-meter.ts';

/** A request in the model's own terms. */
export interface Job {
  prompt: readonly number[];
  vocabulary: Vocabulary;
  constraint: Constraint;
  sampler: Sampler;
  stop: readonly string[];
  /** No more than the context has room for. */
  maxTokens: number;
}

/** The decode loop. However it ends, no forward pass is left running. */
export async function decode(
  job: Job,
  context: Context,
  signal: AbortSignal,
  onEvent: (event: DecodeEvent) => void,
): Promise<Completion> {
  const { prompt, vocabulary, constraint, sampler } = job;
  const meter = new StatsMeter();
  const output = new OutputText(job.stop);
  const emit = (text: string): void => {
    if (text !== '') onEvent({ type: 'text', text, stats: meter.read() });
  };

  // A grammar that no token can start is refused before the prompt costs anything.
  constraint.mask();
  for (const token of prompt) sampler.accept(token);
  meter.cachedTokens = await context.rewindFor(prompt);

  let pending = prompt.slice(meter.cachedTokens);
  let forwardPasses = 0;
  let finishReason: FinishReason | undefined;
  while (!finishReason && meter.outputTokens < job.maxTokens) {
    const [logits, mask] = await maskDuring(context.feed(pending, signal), constraint);
    forwardPasses++;
    const token = sampler.sample(logits, mask);
    meter.countToken();
    if (vocabulary.isEnd(token)) {
      finishReason = 'stop';
      break;
    }
    if (!constraint.accept(token))
      throw new Error(`The matcher refused token ${token}, which its mask allowed.`);
    sampler.accept(token);
    emit(output.push(vocabulary.bytesOf(token)));
    if (output.isStopped) finishReason = constraint.isSentence(output.text) ? 'stop' : 'length';
    pending = [token];
  }
  emit(output.flush());

  const result: Completion = {
    text: output.text,
    // An output that the grammar would have ended here anyway has lost nothing to the limit.
    finishReason: finishReason ?? (constraint.isExhausted() ? 'stop' : 'length'),
    usage: { promptTokens: prompt.length, outputTokens: meter.outputTokens, forwardPasses },
  };
  onEvent({ type: 'done', result, stats: meter.read() });
  return result;
}

async function maskDuring(
  pass: Promise<Float32Array>,
  constraint: Constraint,
): Promise<[logits: Float32Array, mask: Uint32Array]> {
  // A runtime awaits a few times before it hands work to the GPU, so the mask lets it go first.
  const mask = nextTask().then(() => constraint.mask());
  // Even if the mask fails, the pass must end before the next request may use the backend.
  await Promise.allSettled([pass, mask]);
  return [await pass, await mask];
}
