import { platform } from '#platform';
import { findModel } from '../../hub/catalogue.ts';
import type { Device } from '../../hub/device.ts';
import type { LocateOptions } from '../../hub/locate-model.ts';
import { REPOSITORY_ID } from '../../hub/model-address.ts';
import { copyAt, pickedId } from '../../hub/picked-copies.ts';
import { folderUrl } from '../../hub/remote-folder.ts';
import { CONFIG_FILES } from '../../hub/runtime-names.ts';
import { storedFoldersWith } from '../../hub/shelf.ts';
import { formats } from './formats.ts';

const withoutScheme = (url: string): string => url.replace(/^https?:\/\//, '');

/** An id for each stored model that none of the `known` ids leads to. */
export async function otherStoredModels(
  known: string[],
  device: Device,
  options: LocateOptions,
): Promise<string[]> {
  const folders = new Set(await storedFoldersWith(Object.values(CONFIG_FILES)));
  for (const id of known) {
    const format = formats[findModel(id)?.runtime ?? 'onnx'];
    const folder = await format.locate(id, device, options).catch(() => undefined);
    if (folder) folders.delete(withoutScheme(folder.location));
  }
  const hub = folderUrl(options.hub ?? platform.defaultHub());
  return [...folders].sort().map((folder) => idOf(folder, hub));
}

function idOf(folder: string, hub: URL): string {
  const picked = copyAt(folder);
  if (picked) return pickedId({ ...picked, copy: undefined });

  const hubFolder = withoutScheme(hub.href);
  const repository = folder.slice(hubFolder.length).replace(/\/resolve\/main\/$/, '');
  if (folder.startsWith(hubFolder) && REPOSITORY_ID.test(repository) && !findModel(repository))
    return repository;

  const [host] = folder.split('/');
  // Only these hosts can have been reached without TLS.
  const isLoopback = /^(localhost|127\.0\.0\.1|\[::1])(:|$)/.test(host);
  const protocol = host === globalThis.location?.host ? location.protocol : isLoopback ? 'http:' : 'https:';
  return `${protocol}//${folder}`;
}
