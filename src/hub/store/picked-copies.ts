import { platform } from '#platform';
import { EngineError } from '../../request/engine-error.ts';
import { readText, writeText, type StoreKey } from './file-store.ts';

// What the user chooses is stored as a new copy, beside any earlier one of its name. One small record says which
// copy the name stands for, so that a model is replaced in a single write or not at all.

/** These give the copies addresses in the store. The names are reserved, and are never fetched. */
const HOSTS = { folder: 'folder.invalid', file: 'file.invalid' };
const COPY = /copy-[\da-f-]{36}/.source;
const ID = new RegExp(`^(folder|file):(?:(${COPY})/)?([^/]+)$`);
const ADDRESS = new RegExp(`^(folder|file)\\.invalid/([^/]+)/(?:(${COPY})/)?`);
const RECORD_VERSION = 1;

/** A folder or a GGUF that the user chose. Its id is `folder:NAME` or `file:NAME`. */
export interface Picked {
  kind: keyof typeof HOSTS;
  name: string;
  /** One particular copy. The store's first layout had one to a name, which has no mark. */
  copy?: string;
}

export function pickedOf(id: string): Picked | undefined {
  const [, kind, copy, name] = ID.exec(id) ?? [];
  return kind ? { kind: kind as Picked['kind'], name, copy } : undefined;
}

export function pickedId({ kind, name, copy }: Picked): string {
  return `${kind}:${copy ? `${copy}/` : ''}${name}`;
}

export function copyUrl({ kind, name, copy }: Picked): URL {
  return new URL(`https://${HOSTS[kind]}/${encodeURIComponent(name)}/${copy ? `${copy}/` : ''}`);
}

/** The copy that a stored folder belongs to. `folder` is `HOST/PATH/`. */
export function copyAt(folder: string): Picked | undefined {
  const [, kind, name, copy] = ADDRESS.exec(folder) ?? [];
  return kind ? { kind: kind as Picked['kind'], name: decodeURIComponent(name), copy } : undefined;
}

export function newCopy({ kind, name }: Picked): Picked {
  return { kind, name, copy: `copy-${crypto.randomUUID()}` };
}

function recordKey({ kind, name }: Picked): StoreKey {
  return ['picked', kind, encodeURIComponent(name)];
}

export async function currentCopy(picked: Picked): Promise<string | undefined> {
  const file = await platform.store().open(recordKey(picked));
  if (!file) return undefined;
  const { version, copy } = JSON.parse(await readText(file));
  if (version === RECORD_VERSION) return copy;
  throw new EngineError('storage_failed', `A newer version stored "${picked.name}". Update the page.`);
}

/** From now on the name stands for this copy. */
export function adoptCopy(picked: Picked): Promise<void> {
  const record = { version: RECORD_VERSION, copy: picked.copy };
  return writeText(platform.store(), recordKey(picked), JSON.stringify(record));
}

/** Every copy that has a file in the store, whether or not its name stands for it. */
export async function storedCopies(): Promise<Picked[]> {
  const lists = await Promise.all(Object.values(HOSTS).map((host) => platform.store().list(['files', host])));
  const copies = lists.flat().flatMap((key) => copyAt(key.slice(1).map(decodeURIComponent).join('/')) ?? []);
  return [...new Map(copies.map((copy) => [pickedId(copy), copy])).values()];
}

/** A message about a copy, with the names that the user knows in place of the store's addresses. */
export function withoutStoreAddresses(message: string): string {
  const address = new RegExp(`https://${ADDRESS.source.slice(1)}([\\w%]?)`, 'g');
  return message
    .replace(address, (_, kind: string, name: string, _copy, next: string) => {
      const chosen = decodeURIComponent(name);
      return kind === 'folder' ? `${chosen}/${next}` : next || chosen;
    })
    .replace(new RegExp(`(folder|file):${COPY}/`, 'g'), '');
}
