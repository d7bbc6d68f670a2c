import type { Download } from './fetch-file.ts';
import type { StoredFile } from '../store/file-store.ts';

/**
 * A download as a file, of which no more is taken than has been read. Unlike a range request, this works on
 * every host. Its size is Infinity where the host states none.
 */
export function streamedFile({ size = Infinity, chunks }: Download): StoredFile {
  const stream = chunks[Symbol.asyncIterator]();
  const taken: Uint8Array<ArrayBuffer>[] = [];
  let takenBytes = 0;
  return {
    size,
    async read(start, end) {
      while (takenBytes < end) {
        const { done, value } = await stream.next();
        if (done) break;
        taken.push(value);
        takenBytes += value.length;
      }
      return new Uint8Array(await new Blob(taken).slice(start, end).arrayBuffer());
    },
  };
}
