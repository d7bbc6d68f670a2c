import { createHash } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';

export const sha256 = (bytes: Uint8Array | string) => createHash('sha256').update(bytes).digest('hex');

/** What goes wrong with one answer. `stallsAt` is a byte of the file. */
export type Fault = { status: number; headers?: object } | { stallsAt: number } | 'flip' | 'ignore-range';

/**
 * A hub that serves `files` by name, with ranges and to any origin. As a 'mirror' it gives the SHA-256 as the ETag. As
 * 'xet' it redirects weights, as Hugging Face does, to an address whose ETag is another hash.
 */
export class StubHub {
  readonly requests: { name: string; range?: string; referer?: string }[] = [];
  /** By a file's name, for its next answers. */
  readonly faults = new Map<string, Fault[]>();
  readonly server = createServer((request, response) => this.#answer(request, response));
  readonly files: Map<string, Buffer>;
  style: 'mirror' | 'xet' = 'mirror';

  constructor(files: Map<string, Buffer>) {
    this.files = files;
  }

  rangesOf(name: string) {
    return this.requests.filter((request) => request.name === name).map(({ range }) => range);
  }

  #answer({ url = '', headers: { range, referer } }: IncomingMessage, response: ServerResponse) {
    response.setHeader('Access-Control-Allow-Origin', '*').setHeader('Access-Control-Expose-Headers', '*');
    if (url.startsWith('/api/')) {
      const entries = [...this.files].map(([path, bytes]) => ({ path, lfs: { oid: sha256(bytes) } }));
      return response.end(JSON.stringify(entries));
    }
    const name = url.slice(url.lastIndexOf('/') + 1);
    const file = this.files.get(name);
    const hash = file && sha256(file);
    const isXet = this.style === 'xet' && /\.(safetensors|gguf)$/.test(name);
    if (file && isXet && !url.startsWith('/xet/')) {
      return response
        .writeHead(302, { Location: `/xet/${sha256(hash)}/${name}`, 'X-Linked-Etag': `"${hash}"` })
        .end();
    }

    this.requests.push({ name, range, referer });
    const fault = this.faults.get(name)?.shift();
    if (typeof fault === 'object' && 'status' in fault)
      return response.writeHead(fault.status, { ...fault.headers }).end();
    if (!file) return response.writeHead(404).end();
    const start = fault === 'ignore-range' ? 0 : Number(/\d+/.exec(range ?? '0'));
    if (start >= file.length) return response.writeHead(416).end();
    const body = Buffer.from(file.subarray(start));
    if (fault === 'flip') body[body.length - 1] ^= 1;
    response.writeHead(start > 0 ? 206 : 200, {
      ETag: `"${isXet ? sha256(hash) : hash}"`,
      'Content-Length': body.length,
      ...(start > 0 && { 'Content-Range': `bytes ${start}-${file.length - 1}/${file.length}` }),
    });
    if (typeof fault !== 'object' || fault.stallsAt === file.length) return response.end(body);
    response.write(body.subarray(0, fault.stallsAt - start));
  }
}
