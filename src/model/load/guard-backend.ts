import { abortable } from '../../errors/abortable.ts';
import { EngineError, messageOf } from '../../errors/engine-error.ts';
import { Queue } from '../../errors/queue.ts';
import type { Backend } from '../backend.ts';

/**
 * Keeps a runtime from the calls that would crash it or silently corrupt its cache (overlapping, empty,
 * past the context, outside the vocabulary), and makes an `EngineError` of whatever it throws.
 * Once `gpuLost` aborts, a pass rejects with its reason, whether or not the runtime ever answers.
 */
export function guardBackend(runtime: Backend, gpuLost?: AbortSignal): Backend {
  const { logitCount, contextSize } = runtime;
  let cachedTokens = 0;
  const calls = new Queue();
  let disposal: Promise<void> | undefined;

  function inTurn<T>(call: () => Promise<T>): Promise<T> {
    if (disposal)
      return Promise.reject(new EngineError('disposed', 'The model was unloaded. Load it again.'));
    return calls.add(call).catch((cause: unknown) => {
      gpuLost?.throwIfAborted();
      if (cause instanceof EngineError) throw cause;
      throw new EngineError(
        'inference_failed',
        `The model's runtime failed (${messageOf(cause)}). ` +
          'Try again; if it recurs, choose a smaller model or context.',
        { cause },
      );
    });
  }

  function checkInput(tokens: readonly number[]): void {
    if (tokens.length === 0) throw new EngineError('invalid_request', 'Give the model at least one token.');
    const stray = tokens.findIndex((token) => !Number.isInteger(token) || token < 0 || token >= logitCount);
    if (stray >= 0) {
      throw new EngineError(
        'invalid_request',
        `Token ${tokens[stray]} is not among the model's ${logitCount}. Check that the tokenizer is its own.`,
      );
    }
    if (cachedTokens + tokens.length > contextSize) {
      throw new EngineError(
        'prompt_too_long',
        `${cachedTokens + tokens.length} tokens do not fit a context of ${contextSize}. ` +
          'Shorten the input, or raise contextSize.',
      );
    }
  }

  const guarded: Backend = {
    logitCount,
    contextSize,
    forward: (tokens) =>
      inTurn(async () => {
        gpuLost?.throwIfAborted();
        checkInput(tokens);
        const logits = await abortable(runtime.forward(tokens), gpuLost);
        cachedTokens += tokens.length;
        return logits;
      }),
    reset: () =>
      inTurn(async () => {
        await runtime.reset();
        cachedTokens = 0;
      }),
    dispose: () => (disposal ??= inTurn(() => runtime.dispose())),
  };
  if (runtime.truncate) {
    guarded.truncate = (length) => {
      if (!Number.isInteger(length) || length < 0 || length > cachedTokens) {
        throw new RangeError(`Cannot keep ${length} of ${cachedTokens} cached tokens`);
      }
      runtime.truncate?.(length);
      cachedTokens = length;
    };
  }
  return guarded;
}
