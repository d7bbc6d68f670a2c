import { platform } from '#platform';
import { EngineError } from '../request/engine-error.ts';
import { catalogue, findModel } from './catalogue.ts';
import { folderAt } from './download/folder-at.ts';
import { isGgufName } from './gguf/gguf-names.ts';
import { isWebAddress, plainAddress, REPOSITORY_ID } from './model-address.ts';
import type { ModelFolder } from './model-folder.ts';
import { pickedFolder, type PickedFiles } from './store/picked-folder.ts';
import { folderUrl, hubFolderUrl, remoteFolder, type FolderOptions } from './download/remote-folder.ts';

export interface LocateOptions extends Pick<FolderOptions, 'signal' | 'shelf' | 'findDamage'> {
  hub?: string;
  picked?: PickedFiles;
}

/** Finds the files of a catalogue id, a URL, a folder or a Hugging Face id, in that order. Fetches nothing. */
export async function locateModel(model: string, options: LocateOptions): Promise<ModelFolder> {
  const id = plainAddress(model);
  const isInBrowser = 'location' in globalThis;
  const listed = findModel(id);
  if (listed) return hubFolder(id, listed.revision, options);

  if (isWebAddress(id)) return folderAt(folderUrl(id), options);

  const folder = (await platform.localFolder(id)) ?? (await pickedFolder(id, options.picked, options));
  if (folder) return folder;
  if (isGgufName(id)) {
    const advice = isInBrowser ? 'Give its URL, or a path that starts with / or ./.' : 'Check its path.';
    throw new EngineError('model_not_found', `There is no file "${id}". ${advice}`);
  }
  if (REPOSITORY_ID.test(id)) return hubFolder(id, undefined, options);

  const offered = catalogue.filter(({ runtime }) => runtime !== 'web-llm' || isInBrowser);
  const names = [...(await platform.ollamaNames()), ...offered.map((entry) => entry.id)];
  throw new EngineError(
    'model_not_found',
    `There is no model "${id}". Give a Hugging Face id (OWNER/NAME or OWNER/NAME:QUANT) or a URL; in Node, ` +
      `a GGUF file, a folder or a name that "ollama pull" has fetched; or one of: ${names.join(', ')}.`,
  );
}

export function hubFolder(
  repository: string,
  revision: string | undefined,
  options: LocateOptions,
): ModelFolder {
  return remoteFolder(hubFolderUrl(options.hub ?? platform.defaultHub(), repository, revision), options);
}
