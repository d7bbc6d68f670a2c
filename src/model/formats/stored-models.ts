import type { Device } from '../../hub/device.ts';
import type { ModelFiles } from '../../hub/download/download-files.ts';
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
  storedBytes: number;
}

/** Which of a model's files are stored, and which are missing. Uses no network. */
export async function inspectModel(id: string, device: Device, options: LocateOptions): Promise<StoredModel> {
  const formatName = (await knownFormat(id, options)) ?? 'checkpoint';
  const format = formats[formatName];
  const files = [...(await format.survey(await format.locate(id, device, options), id))];
  const stored = files.filter(([, file]) => file).map(([name]) => name);
  const missing = files.filter(([, file]) => !file).map(([name]) => name);
  return {
    runtime: RUNTIME_OF[formatName],
    state: missing.length === 0 ? 'whole' : stored.length === 0 ? 'none' : 'partly',
    stored,
    missing,
    storedBytes: files.reduce((sum, [, file]) => sum + (file?.size ?? 0), 0),
  };
}

/** Stores every file that loading reads, without starting a runtime. */
export async function downloadModel(id: string, options: DownloadOptions): Promise<ModelFiles> {
  const format = formats[await findFormat(id, options)];
  return format.download(await format.locate(id, options.runsOn ?? {}, options), id, options);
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
