import { platform } from '#platform';
import { withinSeconds } from '../../async/abortable.ts';
import { pause, secondsAskedBy } from '../../async/retry.ts';
import { EngineError, messageOf } from '../../request/engine-error.ts';
import { HUGGING_FACE } from '../model-folder.ts';

/** A connection that dies without being closed would otherwise be waited for for ever. */
const MAX_SILENCE_SECONDS = 120;
/** The waits before each further try of a busy host, unless it names one. */
const RETRY_SECONDS = [0.25, 1, 2];
/** A host that says how long to wait gets more tries. */
const MAX_TRIES = 8;
/** Hugging Face counts requests in windows of five minutes. */
const MAX_WAIT_SECONDS = 300;
const MAX_REDIRECTS = 20;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

/** The local hub's `X-Error-Code` for a failure of its own hub, which it has retried already. */
export const UPSTREAM_FAILED = 'UpstreamFailed';

export interface Answer {
  response: Response;
  /** What Hugging Face calls the file's content, in a header of its redirect to the host that has it. */
  linkedTag: string | undefined;
}

/** Asks for `url` from byte `start` on. While the host is busy it is asked again, as `Retry-After` says. */
export async function askHost(url: URL, start: number, signal: AbortSignal): Promise<Answer> {
  for (let tries = 0, waited = 0; ; tries++) {
    const answer = await follow(url, start, signal).catch((cause: unknown) => {
      throw new EngineError(
        'download_failed',
        `Could not reach ${url} (${messageOf(cause)}). Check the connection, or set another hub.${corsAdvice(url)}`,
        { cause },
      );
    });
    const { status, headers } = answer.response;
    const isBusy = (status === 429 || status >= 500) && headers.get('X-Error-Code') !== UPSTREAM_FAILED;
    const seconds = secondsAskedBy(headers) ?? RETRY_SECONDS[tries] ?? Infinity;
    waited += seconds;
    if (!isBusy || tries + 1 === MAX_TRIES || waited > MAX_WAIT_SECONDS) return answer;
    leave(answer.response);
    await pause(seconds, signal);
  }
}

async function follow(first: URL, start: number, signal: AbortSignal): Promise<Answer> {
  let linkedTag: string | undefined;
  for (let url = first, hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const token = platform.tokenFor(url);
    const request = fetch(url, {
      signal,
      redirect: platform.redirects,
      // We keep our own copy, and a bad body must not come back from the browser's.
      cache: 'no-store',
      // Hugging Face answers some sites' requests with 404, by their Referer.
      referrerPolicy: 'no-referrer',
      headers: {
        // Servers of single-page apps answer a missing file with their page if HTML is acceptable.
        Accept: 'application/octet-stream',
        ...(start > 0 && { Range: `bytes=${start}-` }),
        ...(token && { Authorization: `Bearer ${token}` }),
      },
    });
    const response = await unlessSilent(request);
    linkedTag ??= response.headers.get('X-Linked-Etag') ?? undefined;
    const next = REDIRECT_STATUSES.includes(response.status) && response.headers.get('Location');
    if (!next) return { response, linkedTag };
    leave(response);
    url = new URL(next, url);
    if (!/^https?:$/.test(url.protocol))
      throw new Error('it redirects to something other than a web address');
  }
  throw new Error('it redirects without end');
}

/** Frees the connection of a body that will not be read. */
export function leave({ body }: Response): void {
  body?.cancel().catch(() => undefined);
}

/** A browser does not tell a host that forbids the page from one that is down. */
function corsAdvice(url: URL): string {
  const isForeign = 'location' in globalThis && ![location.origin, HUGGING_FACE].includes(url.origin);
  return isForeign ? ' A host of your own must allow this page with CORS headers.' : '';
}

export function unlessSilent<Part>(next: Promise<Part>): Promise<Part> {
  return withinSeconds(
    MAX_SILENCE_SECONDS,
    next,
    () => new Error(`nothing came for ${MAX_SILENCE_SECONDS} seconds`),
  );
}
