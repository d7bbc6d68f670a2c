type Folder = FileSystemDirectoryHandle;

/** Briefly, since a handle is of no use once the site's data has been cleared. */
const KEEP_MS = 1000;
/** A look at every model asks for hundreds of files, and each step of each path is a call to another process. */
const found = new Map<string, Folder>();

/** Rejects with a `NotFoundError` if it is not there. That is never remembered. */
export async function findFolder(path: readonly string[]): Promise<Folder> {
  const key = path.join('/');
  const known = found.get(key);
  if (known) return known;
  const folder = await (path.length === 0
    ? navigator.storage.getDirectory()
    : (await findFolder(path.slice(0, -1))).getDirectoryHandle(path[path.length - 1]));
  if (found.size === 0) setTimeout(() => found.clear(), KEEP_MS);
  found.set(key, folder);
  return folder;
}

export async function makeFolder(path: readonly string[]): Promise<Folder> {
  let folder = await navigator.storage.getDirectory();
  for (const name of path) folder = await folder.getDirectoryHandle(name, { create: true });
  return folder;
}
