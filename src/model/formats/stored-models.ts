import type { Device } from '../../hub/device.ts';
import type { ModelFiles } from '../../hub/download-files.ts';
import type { LocateOptions } from '../../hub/locate-model.ts';
import type { RuntimeName } from '../../hub/runtime-names.ts';
import { blameGguf, findRuntime, formats, knownRuntime } from './formats.ts';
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
  const runtime = (await knownRuntime(id, options)) ?? 'onnx';
  const format = formats[runtime];
  const files = [...(await format.survey(await format.locate(id, device, options), id))];
  const stored = files.filter(([, file]) => file).map(([name]) => name);
  const missing = files.filter(([, file]) => !file).map(([name]) => name);
  return {
    runtime,
    state: missing.length === 0 ? 'whole' : stored.length === 0 ? 'none' : 'partly',
    stored,
    missing,
    storedBytes: files.reduce((sum, [, file]) => sum + (file?.size ?? 0), 0),
  };
}

/** Stores every file that loading reads, without starting a runtime. */
export async function downloadModel(id: string, options: DownloadOptions): Promise<ModelFiles> {
  try {
    const format = formats[await findRuntime(id, options)];
    return await format.download(await format.locate(id, options.runsOn ?? {}, options), id, options);
  } catch (error) {
    throw blameGguf(id, error);
  }
}

export async function deleteModel(id: string, device: Device, options: LocateOptions): Promise<void> {
  const format = formats[(await knownRuntime(id, options)) ?? 'onnx'];
  await (await format.locate(id, device, options)).copy?.clear();
}
