import type { Appender, FileStore, StoreKey } from './file-store.ts';

const SEGMENT_BYTES = 16 * 2 ** 20;
/** A segment waits this long for more bytes, and each later one waits longer, so that a slow line makes few. */
const WAIT_STEP_MS = 100;
const MAX_WAIT_MS = 5000;

/**
 * Appends by writing one file after another into `folder`, each named for the byte that it starts at. A browser keeps
 * nothing of a file until its writer closes, so this is how most of a download survives the death of its tab.
 */
export function segmentAppender(store: FileStore, folder: StoreKey, start: number): Appender {
  let waiting: Uint8Array<ArrayBuffer>[] = [];
  let waitingBytes = 0;
  let waitMs = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let writing = Promise.resolve();

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    if (waitingBytes === 0) return;
    const [key, chunks] = [[...folder, String(start)], waiting];
    start += waitingBytes;
    [waiting, waitingBytes] = [[], 0];
    writing = writing.then(() => store.write(key, [joined(chunks)]));
    // A failure is thrown by the next call that waits for `writing`.
    writing.catch(() => undefined);
  }

  return {
    async append(chunk) {
      waiting.push(chunk);
      waitingBytes += chunk.length;
      timer ??= setTimeout(flush, (waitMs = Math.min(waitMs + WAIT_STEP_MS, MAX_WAIT_MS)));
      if (waitingBytes < SEGMENT_BYTES) return;
      // One segment is written while the next arrives.
      await writing;
      flush();
    },
    close() {
      flush();
      return writing;
    },
  };
}

/** Each write crosses to the browser's own process, so one large one is much quicker than many. */
function joined(chunks: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}
