import type { LoadOptions } from '../load-options.ts';
import type { DownloadWatcher, ModelFolder } from '../model-folder.ts';

/** Each report may cross from a worker to the page, so there is not one for every chunk. */
const BYTES_PER_REPORT = 1e6;

/**
 * Reports the downloads from `folder` as one figure. `expectedSizes` names the files that count, each with a
 * guess that stands until its real size is known. Nothing is reported when all of them are stored.
 */
export function meteredFolder(
  folder: ModelFolder,
  expectedSizes: ReadonlyMap<string, number>,
  onProgress: LoadOptions['onProgress'],
): ModelFolder {
  const sizes = new Map(expectedSizes);
  let loadedBytes = 0;
  let reportedBytes: number | undefined;

  function report(): void {
    const totalBytes = [...sizes.values()].reduce((sum, size) => sum + size, 0);
    reportedBytes = loadedBytes;
    onProgress?.({ phase: 'download', loadedBytes, totalBytes: Math.max(totalBytes, loadedBytes) });
  }

  return {
    ...folder,
    async open(name) {
      if (!sizes.has(name)) return folder.open(name);
      const loadedBefore = loadedBytes;
      const watcher: DownloadWatcher = {
        start(size) {
          loadedBytes = loadedBefore;
          if (size !== undefined) sizes.set(name, size);
          report();
        },
        chunk(bytes) {
          loadedBytes += bytes.length;
          if (loadedBytes - (reportedBytes ?? 0) >= BYTES_PER_REPORT) report();
        },
      };
      const file = await folder.open(name, watcher);
      sizes.set(name, file?.size ?? 0);
      loadedBytes = loadedBefore + (file?.size ?? 0);
      if (reportedBytes !== undefined) report();
      return file;
    },
  };
}
