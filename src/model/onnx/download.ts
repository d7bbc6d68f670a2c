import { downloadFiles, openPresent, type ModelFiles } from '../../hub/download-files.ts';
import { requireJson, type ModelFolder } from '../../hub/model-folder.ts';
import type { DownloadOptions } from '../formats/model-format.ts';
import { readArchitecture } from './architecture.ts';
import { SMALL_FILES } from './layout.ts';
import { choosePlacement } from './placement.ts';
import { listWeightFiles } from './weight-files.ts';

/** All that can refuse a checkpoint comes before its weights are fetched. */
export async function downloadCheckpoint(
  folder: ModelFolder,
  _id: string,
  { runsOn, device, onProgress }: DownloadOptions,
): Promise<ModelFiles> {
  const config = await requireJson(folder, 'config.json');
  const model = readArchitecture(config);
  if (runsOn) choosePlacement(model, runsOn, device);
  const small = await openPresent(folder, SMALL_FILES);
  const sizes = new Map([['tokenizer.json', 0], ...(await listWeightFiles(folder, config, model))]);
  return new Map([...small, ...(await downloadFiles(folder, sizes, onProgress))]);
}
