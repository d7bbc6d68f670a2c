import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { EngineError, messageOf } from '../request/engine-error.ts';
import { UPSTREAM_FAILED } from '../hub/download/ask-host.ts';
import { PERHAPS_ABSENT } from '../hub/download/fetch-file.ts';
import { CONFIG_FILES } from '../hub/format-names.ts';
import { chunksOf } from '../hub/store/file-store.ts';
import { refreshListing, storedListing } from '../hub/gguf/gguf-listing.ts';
import { isGgufName } from '../hub/gguf/gguf-names.ts';
import { hubFolder } from '../hub/locate-model.ts';
import { unescaped } from '../hub/model-address.ts';
import { formats } from '../model/formats/formats.ts';
import { findGgufDamage } from '../model/formats/gguf/format.ts';
import { sendText } from './send-text.ts';

const LISTING_PATH = /^\/api\/models\/(\w[\w.-]*\/\w[\w.-]*)\/tree\/main$/;
/** No format reads a name that has a segment starting with a dot, so a path cannot leave its repository. */
const FILE_PATH = /^\/(\w[\w.-]*\/\w[\w.-]*)\/resolve\/(\w[\w.-]*)\/(.+)$/;

/** Answers `/REPO/resolve/REVISION/FILE`, and lists a repository's GGUF files, as Hugging Face does. */
export async function serveHub(path: string, response: ServerResponse): Promise<void> {
  const clientLeft = new AbortController();
  const { signal } = clientLeft;
  response.once('close', () => clientLeft.abort());
  try {
    const [, listed] = LISTING_PATH.exec(path) ?? [];
    await (listed ? serveListing(listed, response, signal) : serveFile(path, response, signal));
  } catch (error) {
    if (!signal.aborted) sendFailure(response, error);
  }
}

/** With no network, the last list serves, so that a page finds what Node has stored. */
async function serveListing(
  repository: string,
  response: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  const names = await refreshListing(repository, { signal }).catch(async (error: unknown) => {
    const stored = await storedListing(hubFolder(repository, undefined, {}));
    if (stored) return stored;
    throw error;
  });
  sendHeaders(response, undefined);
  response.end(JSON.stringify(names.map((path) => ({ path }))));
}

/** From the disk cache. A missing file is passed on as it is stored. */
async function serveFile(path: string, response: ServerResponse, signal: AbortSignal): Promise<void> {
  const [, repository, revision, escapedName = ''] = FILE_PATH.exec(path) ?? [];
  const name = unescaped(escapedName);
  if (!Object.values(formats).some((format) => format.reads(name))) {
    return sendText(response, 404, 'This hub serves model files only, at /hub/REPO/resolve/REVISION/FILE.');
  }

  const findDamage = isGgufName(name) ? findGgufDamage : undefined;
  let lastChunk: Uint8Array | undefined;
  const folder = hubFolder(repository, revision, { signal, findDamage });
  // A configuration that led to no other download may have been refused by a page, and mended since.
  if (Object.values(CONFIG_FILES).includes(name) && !(await folder.stored('tokenizer.json')))
    await folder.copy?.mend(name);
  const file = await folder.open(name, {
    start(size) {
      if (response.headersSent)
        throw new EngineError('download_failed', `${name} has to be fetched afresh. Try again.`);
      sendHeaders(response, size);
    },
    // One chunk behind: the client has the whole file only once ours is stored and found sound.
    async chunk(bytes) {
      if (lastChunk && !response.write(lastChunk)) await once(response, 'drain', { signal });
      lastChunk = bytes;
    },
  });
  if (!file) {
    if (await folder.copy?.doubtsAbsence(name)) response.setHeader('X-Error-Code', PERHAPS_ABSENT);
    return sendText(response, 404, `${repository} has no ${name} at ${revision}.`);
  }
  if (response.headersSent) return void response.end(lastChunk);
  sendHeaders(response, file.size);
  await pipeline(chunksOf(file), response);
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
  response.setHeader('X-Error-Code', UPSTREAM_FAILED);
  response.setHeader('X-Error-Message', message.replace(/[^ -~]/g, '?'));
  sendText(response, known && error.code === 'model_not_found' ? 403 : 502, message);
}
