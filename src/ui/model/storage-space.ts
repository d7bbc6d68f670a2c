import { hasOpfs } from '../../hub/store/opfs-store.ts';

export interface StorageSpace {
  usedBytes: number;
  freeBytes: number;
  /** Whether the browser has promised not to clear it when the disk fills. */
  persistent: boolean;
}

/** 'none' where this browser lets the page store no models. */
export async function measureStorage(): Promise<StorageSpace | 'none'> {
  if (!(await hasOpfs())) return 'none';
  const [{ usage = 0, quota = Infinity }, persistent] = await Promise.all([
    navigator.storage.estimate(),
    navigator.storage.persisted(),
  ]);
  return { usedBytes: usage, freeBytes: Math.max(quota - usage, 0), persistent };
}

/** Not awaited: Firefox asks the user, and the download need not wait for the answer. */
export function askToPersist(): void {
  globalThis.navigator?.storage?.persist?.().catch(() => undefined);
}
