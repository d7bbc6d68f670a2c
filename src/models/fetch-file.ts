import { platform } from '#platform';
import { EngineError, messageOf } from '../errors/engine-error.ts';

export interface Download {
  size: number | undefined;
  /** Throws when the transfer breaks off. */
  chunks: AsyncIterable<Uint8Array<ArrayBuffer>>;
}

/** Starts a download. Undefined when the server has no such file. */
export async function fetchFile(url: URL, signal: AbortSignal): Promise<Download | undefined> {
  const token = platform.tokenFor(url);
  const response = await fetch(url, {
    signal,
    // We keep our own copy, and a bad body must not come back from the browser's.
    cache: 'no-store',
    // Servers of single-page apps answer a missing file with their page if HTML is acceptable.
    headers: { Accept: 'application/octet-stream', ...(token && { Authorization: `Bearer ${token}` }) },
  }).catch((cause: unknown) => {
    throw new EngineError(
      'download_failed',
      `Could not reach ${url} (${messageOf(cause)}). Check the connection, or set another hub.`,
      { cause },
    );
  });

  if (response.status === 404) return undefined;
  if (response.status !== 200 || !response.body) throw refusal(url, response);
  if (response.headers.get('Content-Type')?.startsWith('text/html')) {
    throw new EngineError(
      'download_failed',
      `${url} is a web page, not a model file. Check the address, and whether the network wants a sign-in.`,
    );
  }
  const statedSize = Number(response.headers.get('Content-Length'));
  const size = statedSize > 0 && !response.headers.has('Content-Encoding') ? statedSize : undefined;
  return { size, chunks: readBody(url, response.body) };
}

function refusal(url: URL, { status, headers }: Response): EngineError {
  if (status === 401 || status === 403) {
    return new EngineError(
      'model_not_found',
      `${url} was refused (HTTP ${status}): the model is private, gated or not on this hub. ` +
        'Check its name, set HF_TOKEN where Node runs, or choose another model.',
    );
  }
  // Hugging Face and the local hub both explain themselves in this header.
  const reason = headers.get('X-Error-Message') ?? 'Try again later, or choose another model.';
  return new EngineError('download_failed', `${url} answered HTTP ${status}. ${reason}`);
}

async function* readBody(url: URL, body: ReadableStream<Uint8Array<ArrayBuffer>>): Download['chunks'] {
  // Safari cannot iterate over a stream.
  const reader = body.getReader();
  try {
    for (let part = await reader.read(); !part.done; part = await reader.read()) yield part.value;
  } catch (cause) {
    throw new EngineError(
      'download_failed',
      `The download of ${url} broke off (${messageOf(cause)}). Try again: finished files are kept.`,
      { cause },
    );
  }
}
