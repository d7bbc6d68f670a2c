import { EngineError, messageOf } from '../../request/engine-error.ts';
import { modelsFor } from '../../hub/catalogue.ts';
import { probeDevice, type Device } from '../../hub/device.ts';
import { RUNTIME_OF, type RuntimeName } from '../../hub/format-names.ts';
import type { LoadOptions } from '../../hub/load-options.ts';
import { findFormat } from '../formats/formats.ts';
import { withDeletionAdvice, withMending } from '../formats/stored-models.ts';
import type { LoadedModel, OpenedModel } from '../loaded-model.ts';
import { asRuntimeDownloadFailure, unlessStalled } from './runtime-download.ts';

interface Runtime {
  openModel(id: string, device: Device, options: LoadOptions): Promise<OpenedModel>;
}

/** Apart from `formats`, which the page imports: its bundle would otherwise hold a second copy of each runtime. */
const runtimes: Record<RuntimeName, () => Promise<Runtime>> = {
  bridle: () => import('./open-model.ts'),
  'web-llm': () => import('#web-llm-model'),
};

/** Rejects with `signal.reason` when aborted, and otherwise only with an `EngineError`. */
export async function loadModel(options: LoadOptions = {}): Promise<LoadedModel> {
  try {
    options.signal?.throwIfAborted();
    const device = await probeDevice();
    const id = options.model ?? modelsFor(device, options.device)[0].id;
    return await withMending(id, device, options, async () => {
      const runtime = RUNTIME_OF[await findFormat(id, options)];
      const { openModel } = await unlessStalled(runtimes[runtime]());
      return { ...(await openModel(id, device, options)), id, runtime };
    }).catch(async (error: unknown) => {
      const isDamage = error instanceof EngineError && error.code === 'model_damaged';
      throw isDamage ? await withDeletionAdvice(error, id, device, options).catch(() => error) : error;
    });
  } catch (cause) {
    options.signal?.throwIfAborted();
    if (cause instanceof EngineError) throw cause;
    throw (
      asRuntimeDownloadFailure(cause) ??
      new EngineError(
        'inference_failed',
        `The model could not be started (${messageOf(cause)}). Choose a smaller model or context.`,
        { cause },
      )
    );
  }
}
