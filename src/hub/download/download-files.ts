import { meteredFolder } from './download-meter.ts';
import { fileUrl } from './remote-folder.ts';
import type { StoredFile } from '../store/file-store.ts';
import type { LoadOptions } from '../load-options.ts';
import { requireFile, type ModelFolder } from '../model-folder.ts';
import { requireModelSpace } from '../store/space.ts';

export type ModelFiles = Map<string, StoredFile>;

/** Gets the large files of a model, once it is known that they fit together. Sizes may be guesses. */
export async function downloadFiles(
  folder: ModelFolder,
  sizes: ReadonlyMap<string, number>,
  onProgress: LoadOptions['onProgress'],
): Promise<ModelFiles> {
  let missingBytes = 0;
  for (const [name, size] of sizes) {
    if (!(await folder.stored(name)))
      missingBytes += Math.max(size - ((await folder.copy?.begunBytes(name)) ?? 0), 0);
  }
  if (folder.copy && missingBytes > 0) {
    await requireModelSpace(
      missingBytes,
      [...sizes.keys()].map((name) => fileUrl(folder.location, name)),
    );
  }

  const downloads = meteredFolder(folder, sizes, onProgress);
  const files: ModelFiles = new Map();
  for (const name of sizes.keys()) files.set(name, await requireFile(downloads, name));
  return files;
}

/** Those of `names` that the model has. */
export async function openPresent(folder: ModelFolder, names: string[]): Promise<ModelFiles> {
  const files: ModelFiles = new Map();
  for (const name of names) {
    const file = await folder.open(name);
    if (file) files.set(name, file);
  }
  return files;
}
