import { blobFile, type StoredFile } from './file-store.ts';

/** While it is open, the file cannot be replaced or deleted. */
const CLOSE_AFTER_IDLE_MS = 50;

/** Only workers have these, so the DOM's types lack them. */
interface DirectAccess {
  read(bytes: Uint8Array, options: { at: number }): number;
  getSize(): number;
  close(): void;
}
type WorkerFileHandle = FileSystemFileHandle & {
  createSyncAccessHandle?(options: { mode: 'read-only' }): Promise<DirectAccess>;
};

/**
 * Weights are read by direct access, in a third of the time that slices of `snapshot` take. Some browsers give that
 * to one tab at a time.
 */
export function opfsFile(handle: WorkerFileHandle, snapshot: File): StoredFile {
  const slices = blobFile(snapshot);
  let opening: Promise<DirectAccess | undefined> | undefined;
  let idle: ReturnType<typeof setTimeout> | undefined;

  async function read(start: number, end: number, spare?: ArrayBuffer): Promise<Uint8Array<ArrayBuffer>> {
    if (!spare) return slices.read(start, end);
    opening ??= handle.createSyncAccessHandle?.({ mode: 'read-only' }).catch(() => undefined);
    const access = await opening;
    if (!access) return slices.read(start, end);
    clearTimeout(idle);
    idle = setTimeout(() => {
      opening = undefined;
      access.close();
    }, CLOSE_AFTER_IDLE_MS);
    const bytes = new Uint8Array(spare, 0, end - start);
    return bytes.subarray(0, access.getSize() === snapshot.size ? access.read(bytes, { at: start }) : 0);
  }
  return { size: snapshot.size, read };
}
