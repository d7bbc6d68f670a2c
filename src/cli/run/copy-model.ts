import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { openDiskFile } from '../../hub/disk-store.node.ts';
import { chunksOf, readText, type StoredFile } from '../../hub/file-store.ts';
import { CONFIG_FILES } from '../../hub/runtime-names.ts';
import { Failure } from '../command/failure.ts';
import { fileFailure } from '../command/files.ts';

/** A file gets its name only once it is whole, so that an interrupted copy is never served. */
export async function copyModel(files: ReadonlyMap<string, StoredFile>, folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    await refuseOtherModel(files, folder);
    for (const [name, file] of files) {
      const draft = join(folder, `${name}.partial`);
      await mkdir(dirname(draft), { recursive: true });
      try {
        await writeFile(draft, chunksOf(file));
        await rename(draft, join(folder, name));
      } finally {
        await rm(draft, { force: true });
      }
    }
  } catch (error) {
    throw error instanceof Failure ? error : fileFailure(folder, error);
  }
}

/** Copying there would overwrite the user's file, or mix two models' files. */
async function refuseOtherModel(files: ReadonlyMap<string, StoredFile>, folder: string): Promise<void> {
  for (const name of Object.values(CONFIG_FILES)) {
    const [ours, theirs] = [files.get(name), await openDiskFile(join(folder, name))];
    if (theirs && (!ours || (await readText(ours)) !== (await readText(theirs)))) {
      throw new Failure(`${folder}: This folder already holds a different ${name}. Choose an empty one.`);
    }
  }
}
