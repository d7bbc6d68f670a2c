import { platform } from '#platform';
import { withinSeconds } from '../../async/abortable.ts';
import { EngineError, messageOf } from '../../request/engine-error.ts';
import { HUGGING_FACE } from '../model-folder.ts';

/** A connection that dies without being closed would otherwise be waited for for ever. */
const MAX_SILENCE_SECONDS = 120;

export interface Download {
  size: number | undefined;
  /** Throws when the transfer breaks off. */
  chunks: AsyncIterable<Uint8Array<ArrayBuffer>>;
}

/** A web page or a refusal, which some hosts also give for a file that they merely lack. */
export class UnclearAnswer extends EngineError {}

/** Starts a download. Undefined when the server has no such file. */
export async function fetchFile(url: URL, signal: AbortSignal): Promise<Download | undefined> {
  const token = platform.tokenFor(url);
  const request = fetch(url, {
    signal,
    // We keep our own copy, and a bad body must not come back from the browser's.
    cache: 'no-store',
    // Hugging Face answers some sites' requests with 404, by their Referer.
    ...(url.origin === HUGGING_FACE && { referrerPolicy: 'no-referrer' }),
    // Servers of single-page apps answer a missing file with their page if HTML is acceptable.
    headers: { Accept: 'application/octet-stream', ...(token && { Authorization: `Bearer ${token}` }) },
  });
  const response = await unlessSilent(request).catch((cause: unknown) => {
    throw new EngineError(
      'download_failed',
      `Could not reach ${url} (${messageOf(cause)}). Check the connection, or set another hub.${corsAdvice(url)}`,
      { cause },
    );
  });

  // Hugging Face also answers 404 for a whole repository or revision, which says nothing about this file.
  const lacksModel = /^(Repo|Revision)NotFound$/.test(response.headers.get('X-Error-Code') ?? '');
  if (response.status === 404 && !lacksModel) return undefined;
  if (response.status !== 200 || !response.body) throw refusal(url, response);
  if (response.headers.get('Content-Type')?.startsWith('text/html')) {
    throw new UnclearAnswer(
      'download_failed',
      `${url} is a web page, not a model file. Check the address, and whether the network wants a sign-in.`,
    );
  }
  const statedSize = Number(response.headers.get('Content-Length'));
  const size = statedSize > 0 && !response.headers.has('Content-Encoding') ? statedSize : undefined;
  return { size, chunks: readBody(url, response.body) };
}

/** A browser does not tell a host that forbids the page from one that is down. */
function corsAdvice(url: URL): string {
  const isForeign = 'location' in globalThis && ![location.origin, HUGGING_FACE].includes(url.origin);
  return isForeign ? ' A host of your own must allow this page with CORS headers.' : '';
}

function refusal(url: URL, { status, headers }: Response): EngineError {
  const hubCode = headers.get('X-Error-Code');
  // Hugging Face and the local hub both explain themselves in this header.
  const reason = headers.get('X-Error-Message');
  if (reason === 'Invalid credentials in Authorization header') {
    return new EngineError('download_failed', `The hub rejected HF_TOKEN for ${url}. Renew it, or unset it.`);
  }
  if (hubCode === 'GatedRepo') {
    return new EngineError(
      'model_not_found',
      `${url} belongs to a gated model. Accept its terms on its page, then set HF_TOKEN where Node runs ` +
        '(`npm start`, `bridle pull`): a page cannot sign in.',
    );
  }
  if (status === 404) {
    const lacking = hubCode === 'RevisionNotFound' ? 'revision' : 'repository';
    return new EngineError(
      'model_not_found',
      `${url} names a ${lacking} that the hub lacks. Check the address.`,
    );
  }
  if (status === 401 || status === 403) {
    return new UnclearAnswer(
      'model_not_found',
      `${url} was refused (HTTP ${status}): the model is private, gated or not on this hub. ` +
        'Check its name, set HF_TOKEN where Node runs, or choose another model.' +
        // Its reason for a 401 speaks of a password even where the name is merely misspelt.
        (status === 403 && reason ? ` The hub says: ${reason}` : ''),
    );
  }
  const advice = reason ?? 'Try again later, or choose another model.';
  return new EngineError('download_failed', `${url} answered HTTP ${status}. ${advice}`);
}

async function* readBody(url: URL, body: ReadableStream<Uint8Array<ArrayBuffer>>): Download['chunks'] {
  // Safari cannot iterate over a stream.
  const reader = body.getReader();
  try {
    for (let part = await unlessSilent(reader.read()); !part.done; part = await unlessSilent(reader.read()))
      yield part.value;
  } catch (cause) {
    throw new EngineError(
      'download_failed',
      `The download of ${url} broke off (${messageOf(cause)}). Try again: finished files are kept.`,
      { cause },
    );
  }
}

function unlessSilent<Part>(next: Promise<Part>): Promise<Part> {
  return withinSeconds(
    MAX_SILENCE_SECONDS,
    next,
    () => new Error(`nothing came for ${MAX_SILENCE_SECONDS} seconds`),
  );
}
