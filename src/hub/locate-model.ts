import { platform } from '#platform';
import { EngineError } from '../errors/engine-error.ts';
import { catalogue, findModel } from './catalogue.ts';
import { plainAddress, REPOSITORY_ID } from './model-address.ts';
import type { ModelFolder } from './model-folder.ts';
import { pickedFolder, type PickedFiles } from './picked-folder.ts';
import { folderUrl, hubFolderUrl, remoteFolder, type FolderOptions } from './remote-folder.ts';

export interface LocateOptions extends Pick<FolderOptions, 'signal' | 'shelf'> {
  hub?: string;
  picked?: PickedFiles;
}

/** Finds the files of a catalogue id, a URL, a folder or a Hugging Face id, in that order. Fetches nothing. */
export async function locateModel(model: string, options: LocateOptions): Promise<ModelFolder> {
  const id = plainAddress(model);
  const listed = findModel(id);
  if (listed) return hubFolder(id, listed.revision, options);

  const isAddress = /^https?:\/\//i.test(id) || (/^\.{0,2}\//.test(id) && 'location' in globalThis);
  if (isAddress) return remoteFolder(folderUrl(id), options);

  const folder = (await platform.localFolder(id)) ?? (await pickedFolder(id, options.picked, options));
  if (folder) return folder;
  if (REPOSITORY_ID.test(id)) return hubFolder(id, undefined, options);

  throw new EngineError(
    'model_not_found',
    `There is no model "${id}". Give a Hugging Face id (OWNER/NAME), a URL, a folder (in Node) ` +
      `or one of: ${catalogue.map((entry) => entry.id).join(', ')}.`,
  );
}

export function hubFolder(
  repository: string,
  revision: string | undefined,
  options: LocateOptions,
): ModelFolder {
  return remoteFolder(hubFolderUrl(options.hub ?? platform.defaultHub(), repository, revision), options);
}
