import { platform } from '#platform';
import { findModel } from '../../hub/catalogue.ts';
import type { Device } from '../../hub/device.ts';
import { CONFIG_FILES } from '../../hub/format-names.ts';
import { storedListing } from '../../hub/gguf/gguf-listing.ts';
import { baseName, isGgufName, partNames, tagOf } from '../../hub/gguf/gguf-names.ts';
import type { GgufFolder } from '../../hub/gguf/locate-gguf.ts';
import { hubFolder, type LocateOptions } from '../../hub/locate-model.ts';
import { taggedRepository, unescaped } from '../../hub/model-address.ts';
import type { ModelFolder } from '../../hub/model-folder.ts';
import { copyAt, pickedId } from '../../hub/store/picked-copies.ts';
import { addressOfPlace } from '../../hub/download/folder-at.ts';
import { fileUrl, folderUrl } from '../../hub/download/remote-folder.ts';
import { storedPaths } from '../../hub/store/shelf.ts';
import { folderOf } from './stored-models.ts';

// A stored model's place is `HOST/PATH/` for a folder, and `HOST/PATH/FIRST_PART` for a GGUF.

const IN_REPOSITORY = /^(\w[\w.-]*\/\w[\w.-]*)\/resolve\/main\/(.*)$/;

const withoutScheme = (url: string): string => url.replace(/^https?:\/\//, '');

/** An id for each stored model that none of the `known` ids leads to. */
export async function otherStoredModels(
  known: string[],
  device: Device,
  options: LocateOptions,
): Promise<string[]> {
  const places = new Set((await storedPaths()).flatMap(placesMarkedBy));
  for (const id of known) {
    const folder = await folderOf(id, device, options).catch(() => undefined);
    if (folder?.copy) places.delete(await placeOf(folder));
  }
  const ids = await Promise.all([...places].sort().map((place) => idOf(place, options)));
  return [...new Set(ids)].filter((id) => !known.includes(id));
}

function placesMarkedBy(path: string): string[] {
  if (isGgufName(path)) return [partNames(path)[0]];
  const name = baseName(path);
  return Object.values(CONFIG_FILES).includes(name) ? [path.slice(0, -name.length)] : [];
}

async function placeOf(folder: ModelFolder | GgufFolder): Promise<string> {
  const parts = 'knownParts' in folder ? await folder.knownParts() : undefined;
  return withoutScheme(fileUrl(folder.location, parts?.[0] ?? './').href);
}

async function idOf(place: string, options: LocateOptions): Promise<string> {
  const picked = copyAt(place);
  if (picked) return pickedId({ ...picked, copy: undefined });

  const [host] = place.split('/');
  // Only these hosts can have been reached without TLS.
  const isLoopback = /^(localhost|127\.0\.0\.1|\[::1])(:|$)/.test(host);
  const protocol = host === globalThis.location?.host ? location.protocol : isLoopback ? 'http:' : 'https:';
  const address = await addressOfPlace(`${protocol}//${place}`);
  if (withoutScheme(address) !== place) return address;

  const hub = withoutScheme(folderUrl(options.hub ?? platform.defaultHub()).href);
  const [, repository, path] = (place.startsWith(hub) && IN_REPOSITORY.exec(place.slice(hub.length))) || [];
  if (path === '' && !findModel(repository)?.revision) return repository;
  if (path && isGgufName(path)) {
    const listing = await storedListing(hubFolder(repository, undefined, options));
    const id = `${repository}:${tagOf(unescaped(path), listing ?? [])}`;
    if (taggedRepository(id)) return id;
  }
  return address;
}
