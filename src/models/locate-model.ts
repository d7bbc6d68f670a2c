import { platform } from '#platform';
import { EngineError } from '../errors/engine-error.ts';
import { catalogue, findModel } from './catalogue.ts';
import type { LoadOptions } from './loaded-model.ts';
import type { ModelFolder } from './model-folder.ts';
import { folderUrl, hubFolderUrl, remoteFolder } from './remote-folder.ts';

const REPOSITORY_ID = /^\w[\w.-]*\/\w[\w.-]*$/;

/** Finds the files of a catalogue id, a URL, a folder or a Hugging Face id, in that order. */
export async function locateModel(id: string, options: LoadOptions): Promise<ModelFolder> {
  const listed = findModel(id);
  if (listed) return hubFolder(id, listed.revision, options);

  const isAddress = /^https?:\/\//i.test(id) || (id.startsWith('/') && 'location' in globalThis);
  if (isAddress) return remoteFolder(folderUrl(id), options.signal);

  const folder = await platform.localFolder(id);
  if (folder) return folder;
  if (REPOSITORY_ID.test(id)) return hubFolder(id, undefined, options);

  throw new EngineError(
    'model_not_found',
    `There is no model "${id}". Give a Hugging Face id (OWNER/NAME), a URL, a folder (in Node) ` +
      `or one of: ${catalogue.map((model) => model.id).join(', ')}.`,
  );
}

export function hubFolder(
  repository: string,
  revision: string | undefined,
  { hub = platform.defaultHub(), signal }: Pick<LoadOptions, 'hub' | 'signal'>,
): ModelFolder {
  return remoteFolder(hubFolderUrl(hub, repository, revision), signal);
}
