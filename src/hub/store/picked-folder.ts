import { EngineError } from '../../request/engine-error.ts';
import { blobFile, chunksOf } from './file-store.ts';
import type { ModelFolder } from '../model-folder.ts';
import { copyUrl, currentCopy, pickedOf } from './picked-copies.ts';
import { remoteFolder, type FolderOptions } from '../download/remote-folder.ts';

export type PickedFiles = ReadonlyMap<string, Blob>;

/**
 * The store's copy of a folder or a GGUF that the user chose in the page. `files` are at hand only while it is
 * being made. Undefined for any other kind of id.
 */
export async function pickedFolder(
  id: string,
  files: PickedFiles | undefined,
  options: FolderOptions,
): Promise<ModelFolder | undefined> {
  const picked = pickedOf(id);
  if (!picked) return undefined;
  const { kind, name, copy = await currentCopy(picked) } = picked;
  return remoteFolder(copyUrl({ kind, name, copy }), {
    ...options,
    async localSource(fileName) {
      if (!files) {
        throw new EngineError(
          'model_not_found',
          `This browser holds no whole copy of the ${kind} "${name}". Choose the ${kind} again under Manage models.`,
        );
      }
      const file = files.get(fileName);
      return file && { size: file.size, chunks: chunksOf(blobFile(file)) };
    },
  });
}
