import { EngineError } from '../errors/engine-error.ts';
import { blobFile, chunksOf } from './file-store.ts';
import type { ModelFolder } from './model-folder.ts';
import { remoteFolder, type FolderOptions } from './remote-folder.ts';

/** `folder:NAME` is a folder that the user chose in the page, and that was copied into the store. */
export const PICKED_PREFIX = 'folder:';
/** Gives such copies an address in the store. The name is reserved, and is never fetched. */
export const PICKED_HOST = 'folder.invalid';

export type PickedFiles = ReadonlyMap<string, Blob>;

/** `files` are at hand only while the folder is being copied. */
export function pickedFolder(
  id: string,
  files: PickedFiles | undefined,
  options: FolderOptions,
): ModelFolder {
  const name = id.slice(PICKED_PREFIX.length);
  return remoteFolder(new URL(`https://${PICKED_HOST}/${encodeURIComponent(name)}/`), {
    ...options,
    async source(fileName) {
      if (!files) {
        throw new EngineError(
          'model_not_found',
          `This browser holds no whole copy of the folder "${name}". Choose the folder again under Manage models.`,
        );
      }
      const file = files.get(fileName);
      return file && { size: file.size, chunks: chunksOf(blobFile(file)) };
    },
  });
}
