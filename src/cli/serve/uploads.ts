import type { IncomingMessage } from 'node:http';
import { bodyTooLong } from '../../http/request/body.ts';
import { RouteError } from '../../http/route-error.ts';

interface Upload {
  chunks: Buffer[];
  bytes: number;
  refuse(error: RouteError): void;
}

/** Bodies that are still arriving. They hold no place in the queue, so their memory is bounded here. */
export class Uploads {
  readonly #maxBodyBytes: number;
  readonly #maxTotalBytes: number;
  /** Those that have sent something, the longest silent first. */
  readonly #open = new Set<Upload>();
  #totalBytes = 0;

  constructor(maxBodyBytes: number, maxTotalBytes: number) {
    this.#maxBodyBytes = maxBodyBytes;
    this.#maxTotalBytes = maxTotalBytes;
  }

  async read(request: IncomingMessage): Promise<Buffer<ArrayBuffer>> {
    if (Number(request.headers['content-length']) > this.#maxBodyBytes) throw bodyTooLong(this.#maxBodyBytes);
    return new Promise((resolve, reject) => {
      const take = (chunk: Buffer): void => this.#add(upload, chunk);
      const release = (): Buffer[] => {
        // The rest is read and thrown away: a client that is cut off while sending never sees the refusal.
        request.off('data', take);
        if (this.#open.delete(upload)) this.#totalBytes -= upload.bytes;
        return upload.chunks.splice(0);
      };
      const refuse = (error: Error): void => {
        release();
        reject(error);
      };
      const upload: Upload = { chunks: [], bytes: 0, refuse };
      request
        .on('data', take)
        .on('end', () => resolve(Buffer.concat(release())))
        .on('error', refuse);
    });
  }

  #add(upload: Upload, chunk: Buffer): void {
    upload.chunks.push(chunk);
    upload.bytes += chunk.length;
    this.#totalBytes += chunk.length;
    this.#open.delete(upload);
    this.#open.add(upload);
    if (upload.bytes > this.#maxBodyBytes) return upload.refuse(bodyTooLong(this.#maxBodyBytes));
    for (const silent of this.#open) {
      if (this.#totalBytes <= this.#maxTotalBytes) break;
      silent.refuse(new RouteError(408, 'The body came too slowly, and the server needed its room.'));
    }
  }
}
