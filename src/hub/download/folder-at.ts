import { platform } from '#platform';
import { CONFIG_FILES } from '../format-names.ts';
import { baseName, isGgufName } from '../gguf/gguf-names.ts';
import { namingQuery, unescaped } from '../model-address.ts';
import type { FolderCopy, ModelFolder } from '../model-folder.ts';
import { readText } from '../store/file-store.ts';
import { storeShelf } from '../store/shelf.ts';
import { fileUrl, remoteFolder, type FolderOptions } from './remote-folder.ts';

// Two addresses that differ only in their query may be two models. One with a query is stored in a folder of its own,
// `query-DIGEST/`, and a record beside each model's files says which query they are for. Files with no record were
// stored before there were records, and go to the first address that opens them.

const RECORD_VERSION = 1;
const OWN_FOLDER = /query-[\da-f]{16}\/(?=[^/]*$)/;

/** `gguf` is the name of a GGUF's first part, and is absent for a model that takes a whole folder. */
const recordUrl = (folder: URL, gguf = ''): URL => fileUrl(folder, `${gguf}.query`);

async function queryOnRecord(folder: URL, gguf?: string): Promise<string | undefined> {
  // A store that cannot be read is explained by the download that follows.
  const record = await storeShelf
    .open(recordUrl(folder, gguf))
    .then(async (file) => file && JSON.parse(await readText(file)))
    .catch(() => undefined);
  return record?.version === RECORD_VERSION ? record.query : undefined;
}

async function placeOf(plain: URL, query: string, gguf?: string): Promise<URL> {
  const owner = await queryOnRecord(plain, gguf);
  if (owner === query) return plain;
  const own = new URL(`query-${await digestOf(query)}/`, plain);
  if (owner !== undefined || (await queryOnRecord(own, gguf)) !== undefined) return own;
  const marks = gguf ? [gguf] : Object.values(CONFIG_FILES);
  const files = await Promise.all(
    marks.map((name) => storeShelf.open(fileUrl(plain, name)).catch(() => undefined)),
  );
  return query === '' || files.some(Boolean) ? plain : own;
}

async function digestOf(query: string): Promise<string> {
  if (query === '') return '0'.repeat(16);
  const hasher = await platform.sha256();
  hasher.update(new TextEncoder().encode(query));
  return hasher.digest('hex').slice(0, 16);
}

/** The folder of the model at a web address. The whole query is sent with each request. */
export async function folderAt(address: URL, options: FolderOptions, gguf?: string): Promise<ModelFolder> {
  const plain = new URL('.', address);
  const query = namingQuery(address.search);
  const place = await placeOf(plain, query, gguf);
  const record = recordUrl(place, gguf);
  const given = unescaped(baseName(address.pathname));
  // A signature may cover the path as it was spelt.
  const addressOf = (name: string): URL =>
    name === given ? address : new URL(address.search, fileUrl(plain, name));
  const folder = remoteFolder(place, { ...options, addressOf });
  const copy = folder.copy as FolderCopy;

  return {
    ...folder,
    async open(name, watcher) {
      const file = await folder.open(name, watcher);
      if (file && (await queryOnRecord(place, gguf)) === undefined) {
        const text = JSON.stringify({ version: RECORD_VERSION, query });
        // A store that can only be read still opens its models.
        await storeShelf.write(record, [new TextEncoder().encode(text)]).catch(() => undefined);
      }
      return file;
    },
    copy: {
      ...copy,
      async remove(name) {
        await copy.remove(name);
        if (name === gguf) await storeShelf.remove(record);
      },
    },
  };
}

/** The address of the model that is stored as `place`, a folder or a GGUF's first part. */
export async function addressOfPlace(place: string): Promise<string> {
  const gguf = isGgufName(place) ? unescaped(baseName(place)) : undefined;
  const query = await queryOnRecord(new URL('.', place), gguf);
  return query === undefined ? place : place.replace(OWN_FOLDER, '') + (query && `?${query}`);
}
