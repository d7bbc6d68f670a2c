import type { Device } from '../../hub/device.ts';
import type { ModelFiles } from '../../hub/download/download-files.ts';
import { WEIGHTS } from '../../hub/download/hub-hash.ts';
import { RUNTIME_OF, type RuntimeName } from '../../hub/format-names.ts';
import type { LocateOptions } from '../../hub/locate-model.ts';
import type { ModelFolder } from '../../hub/model-folder.ts';
import { pickedOf } from '../../hub/store/picked-copies.ts';
import { placeOnShelf } from '../../hub/store/shelf.ts';
import { EngineError } from '../../request/engine-error.ts';
import { findFormat, formats, knownFormat } from './formats.ts';
import type { DownloadOptions } from './model-format.ts';

export interface StoredModel {
  runtime: RuntimeName;
  /** 'whole' when a load would fetch none of the model's files. */
  state: 'whole' | 'partly' | 'none';
  stored: string[];
  /** Weights in several files are named once their index is stored. */
  missing: string[];
  /** With what unfinished downloads have kept. */
  storedBytes: number;
}

/** Which of a model's files are stored, and which are missing. Uses no network. */
export async function inspectModel(id: string, device: Device, options: LocateOptions): Promise<StoredModel> {
  const formatName = (await knownFormat(id, options)) ?? 'checkpoint';
  const format = formats[formatName];
  const folder = await format.locate(id, device, options);
  const files = [...(await format.survey(folder, id))];
  const stored = files.filter(([, file]) => file).map(([name]) => name);
  const missing = files.filter(([, file]) => !file).map(([name]) => name);
  let storedBytes = 0;
  for (const [name, file] of files) storedBytes += file?.size ?? (await folder.copy?.begunBytes(name)) ?? 0;
  return {
    runtime: RUNTIME_OF[formatName],
    state: missing.length === 0 ? 'whole' : storedBytes === 0 ? 'none' : 'partly',
    stored,
    missing,
    storedBytes,
  };
}

/** Stores every file that loading reads, without starting a runtime. */
export async function downloadModel(id: string, options: DownloadOptions): Promise<ModelFiles> {
  const device = options.runsOn ?? {};
  return withMending(id, device, options, async () => {
    const format = formats[await findFormat(id, options)];
    return format.download(await format.locate(id, device, options), id, options);
  });
}

/**
 * A model that is refused may have been mended on its host, or have come damaged before downloads were checked. So the
 * files that were stored before are compared with the host's, and if any differed, `attempt` is made again.
 */
export async function withMending<Result>(
  id: string,
  device: Device,
  options: LocateOptions,
  attempt: () => Promise<Result>,
): Promise<Result> {
  const isRefusal = (error: unknown): error is EngineError =>
    error instanceof EngineError && (error.code === 'model_damaged' || error.code === 'model_unsupported');
  const survey = (): Promise<StoredModel | undefined> =>
    inspectModel(id, device, options).catch(() => undefined);

  const { stored: earlier = [], state } = (await survey()) ?? {};

  async function mend({ code }: EngineError): Promise<boolean> {
    const { copy } = await folderOf(id, device, options);
    // Weights are read through only if they may be the cause.
    const names = earlier.filter(
      (name) => !WEIGHTS.test(name) || (code === 'model_damaged' && state === 'whole'),
    );
    let isMended = false;
    for (const name of names) isMended = (await copy?.mend(name)) || isMended;
    return isMended;
  }

  try {
    return await attempt().catch(async (error: unknown) => {
      if (isRefusal(error) && (await mend(error).catch(() => false))) return attempt();
      options.signal?.throwIfAborted();
      throw error;
    });
  } catch (error) {
    // A configuration that is all there is of a refused model would only be listed as a model that is partly stored.
    const stored = isRefusal(error) ? (await survey())?.stored : undefined;
    if (stored?.length === 1 && stored[0].endsWith('config.json'))
      await deleteModel(id, device, options).catch(() => undefined);
    throw error;
  }
}

/** Bridle's copy of a model's files, or the folder where they are read in place. Uses no network. */
export async function folderOf(id: string, device: Device, options: LocateOptions): Promise<ModelFolder> {
  return formats[(await knownFormat(id, options)) ?? 'checkpoint'].locate(id, device, options);
}

/** A model that is read in place is left as it is. */
export async function deleteModel(id: string, device: Device, options: LocateOptions): Promise<void> {
  await (await folderOf(id, device, options)).copy?.clear();
}

/** Damage that is found after a download leaves it stored, so asking for the model again would fetch nothing. */
export async function withDeletionAdvice(
  damage: EngineError,
  id: string,
  device: Device,
  options: LocateOptions,
): Promise<EngineError> {
  const { copy, location } = await folderOf(id, device, options);
  if (!copy || pickedOf(id) || (await inspectModel(id, device, options)).state !== 'whole') return damage;
  const advice = `The stored copy is used until you delete it ${placeOnShelf(new URL(location))}.`;
  return new EngineError(damage.code, `${damage.message} ${advice}`, { cause: damage });
}
