import { loadModel } from '../../model/load/load-model.ts';
import { EngineError, messageOf } from '../../request/engine-error.ts';
import type { LoadOptions } from '../../hub/load-options.ts';
import type { LoadedModel } from '../../model/loaded-model.ts';
import type { OpenHost } from '../recovery.ts';
import type { Host } from './host.ts';
import { ModelHost } from './model-host.ts';

/** Node has no page to keep responsive, and passes run on the runner's own threads, so its host needs no worker. */
export function hostOpener(options: LoadOptions): OpenHost {
  return (changes) => loadHost(withListenerFailure({ ...options, ...changes }));
}

/** What `onProgress` throws is the caller's own. It ends the load as an abort does, and so comes back as it is. */
function withListenerFailure({ onProgress, signal, ...options }: LoadOptions): LoadOptions {
  const failure = new AbortController();
  return {
    ...options,
    signal: AbortSignal.any(signal ? [signal, failure.signal] : [failure.signal]),
    onProgress(progress) {
      try {
        if (!failure.signal.aborted) onProgress?.(progress);
      } catch (error) {
        failure.abort(error);
      }
    },
  };
}

export async function loadHost(options: LoadOptions): Promise<Host> {
  const loaded = await loadModel(options);
  try {
    options.signal?.throwIfAborted();
    return hostFor(loaded);
  } catch (error) {
    await loaded.sequence.dispose();
    throw error;
  }
}

function hostFor(loaded: LoadedModel): Host {
  try {
    return new ModelHost(loaded);
  } catch (cause) {
    if (cause instanceof EngineError) throw cause;
    const message = `The tokenizer of ${loaded.id} cannot be used: ${messageOf(cause)}`;
    throw new EngineError('model_unsupported', message, { cause });
  }
}
