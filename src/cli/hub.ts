import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { formats } from '../model/formats/formats.ts';
import { EngineError, messageOf } from '../errors/engine-error.ts';
import { chunksOf } from '../hub/file-store.ts';
import { hubFolder } from '../hub/locate-model.ts';
import { sendText } from './send-text.ts';

/** No segment starts with a dot or holds an escape, so a path cannot leave its repository. */
const HUB_PATH = /^\/(\w[\w.-]*\/\w[\w.-]*)\/resolve\/(\w[\w.-]*)\/((?:\w+\/)?\w[\w.-]*)$/;

/** Answers `/REPO/resolve/REVISION/FILE` from the disk cache. A missing file is passed on as it is stored. */
export async function serveHubFile(path: string, response: ServerResponse): Promise<void> {
  const [, repository, revision, name] = HUB_PATH.exec(path) ?? [];
  if (!name || !Object.values(formats).some((format) => format.reads(name))) {
    return sendText(response, 404, 'This hub serves model files only, at /hub/REPO/resolve/REVISION/FILE.');
  }

  const clientLeft = new AbortController();
  const { signal } = clientLeft;
  let lastChunk: Uint8Array | undefined;
  response.once('close', () => clientLeft.abort());
  try {
    const file = await hubFolder(repository, revision, { signal }).open(name, {
      start: (size) => sendHeaders(response, size),
      // One chunk behind: the client has the whole file only once ours is stored and found sound.
      async chunk(bytes) {
        if (lastChunk && !response.write(lastChunk)) await once(response, 'drain', { signal });
        lastChunk = bytes;
      },
    });
    if (!file) return sendText(response, 404, `${repository} has no ${name} at ${revision}.`);
    if (response.headersSent) return void response.end(lastChunk);
    sendHeaders(response, file.size);
    await pipeline(chunksOf(file), response);
  } catch (error) {
    if (!signal.aborted) sendFailure(response, error);
  }
}

function sendHeaders(response: ServerResponse, size: number | undefined): void {
  response.writeHead(200, {
    'Content-Type': 'application/octet-stream',
    'Cache-Control': 'no-store',
    ...(size !== undefined && { 'Content-Length': size }),
  });
}

function sendFailure(response: ServerResponse, error: unknown): void {
  const known = error instanceof EngineError;
  const message = known ? error.message : messageOf(error);
  console.error(`Hub: ${message}`);
  if (response.headersSent) return void response.destroy();
  response.setHeader('X-Error-Message', message.replace(/[^ -~]/g, '?'));
  sendText(response, known && error.code === 'model_not_found' ? 403 : 502, message);
}
