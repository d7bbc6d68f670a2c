import { EngineError, messageOf } from '../../request/engine-error.ts';
import type { Edition } from '../store/draft.ts';
import { askHost, leave, unlessSilent, type Answer } from './ask-host.ts';
import { refusal, RelayedAnswer, WebPage } from './refusal.ts';

/** How often one transfer is taken up again after it breaks off. Each time, it must have gained something. */
const MAX_RESUMES = 20;

/** The local hub's `X-Error-Code` for a file that its own hub has neither given nor plainly denied. */
export const PERHAPS_ABSENT = 'PerhapsAbsent';

export interface Download {
  /** Of the whole file. */
  size: number | undefined;
  /** Throws when the transfer breaks off for good. */
  chunks: AsyncIterable<Uint8Array<ArrayBuffer>>;
  /** Whether the chunks start after the part that was kept. */
  resumes?: boolean;
  /** Absent if the host gives no way to tell that a later answer is of the same content. */
  edition?: Edition;
  /** Absent for a file that is not from a host. */
  origin?: { url: URL; answer: Answer };
}

/** The start of a file that an earlier download kept. */
export interface KeptPart {
  edition: Edition;
  bytes: number;
}

/** Starts a download, after the `kept` part if the host still has that content. Undefined when it has no such file. */
export async function fetchFile(
  url: URL,
  signal: AbortSignal,
  kept?: KeptPart,
): Promise<Download | undefined> {
  // A host refuses an empty range, so the last byte of a whole file is fetched again.
  const start = kept ? Math.min(kept.bytes, kept.edition.size - 1) : 0;
  const answer = await askHost(url, start, signal);
  const { response } = answer;
  const { status, headers, body } = response;
  const origin = { url, answer };

  if (kept && (status === 206 || status === 416)) {
    const { edition } = kept;
    if (!body || !continues(answer, edition, start)) {
      leave(response);
      return fetchFile(url, signal);
    }
    const chunks = readOn(url, body, signal, edition, start, kept.bytes);
    return { size: edition.size, chunks, resumes: true, edition, origin };
  }

  const hubCode = headers.get('X-Error-Code') ?? '';
  if (hubCode === PERHAPS_ABSENT) throw new RelayedAnswer('model_not_found', `${url} may be missing.`);
  // Hugging Face also answers 404 for a whole repository or revision, which says nothing about this file.
  if (status === 404 && !/^(Repo|Revision)NotFound$/.test(hubCode)) return undefined;
  if (status !== 200 || !body) throw refusal(url, response);
  if (headers.get('Content-Type')?.startsWith('text/html')) {
    throw new WebPage(
      'download_failed',
      `${url} is a web page, not a model file. Check the address, and whether the network wants a sign-in.`,
    );
  }
  const size = lengthOf(headers);
  const tag = tagOf(answer);
  const edition = size && tag ? { tag, size } : undefined;
  return { size, chunks: readOn(url, body, signal, edition), edition, origin };
}

function lengthOf(headers: Headers): number | undefined {
  const stated = Number(headers.get('Content-Length'));
  return stated > 0 && !headers.has('Content-Encoding') ? stated : undefined;
}

/** A host that does not expose its ETag to a page still shows it the date. */
function tagOf({ response: { headers }, linkedTag }: Answer): string | undefined {
  return linkedTag ?? headers.get('ETag') ?? headers.get('Last-Modified') ?? undefined;
}

/** The tags are compared here because `If-Range` would cost a page a preflight, which many hosts refuse. */
function continues(answer: Answer, { tag, size }: Edition, start: number): boolean {
  const { status, headers } = answer.response;
  const range = headers.get('Content-Range');
  // A page may not be shown the range.
  const isInPlace =
    range === null ? lengthOf(headers) === size - start : range === `bytes ${start}-${size - 1}/${size}`;
  return status === 206 && tagOf(answer) === tag && isInPlace;
}

/** Yields the file from byte `from` on, out of a body that starts at `start`, and resumes if that breaks off. */
async function* readOn(
  url: URL,
  body: ReadableStream<Uint8Array<ArrayBuffer>>,
  signal: AbortSignal,
  edition: Edition | undefined,
  start = 0,
  from = 0,
): Download['chunks'] {
  for (let resumes = 0, at = start; ; resumes++) {
    const bodyStart = at;
    // Safari cannot iterate over a stream.
    const reader = body.getReader();
    try {
      for (
        let part = await unlessSilent(reader.read());
        !part.done;
        part = await unlessSilent(reader.read())
      ) {
        yield part.value.subarray(Math.max(from - at, 0));
        at += part.value.length;
      }
      if (edition && at < edition.size) throw new Error('it ended early');
      return;
    } catch (cause) {
      reader.cancel().catch(() => undefined);
      const mayResume = edition && at > bodyStart && resumes < MAX_RESUMES && !signal.aborted;
      const answer = mayResume && (await askHost(url, at, signal).catch(() => undefined));
      if (!answer || !answer.response.body || !continues(answer, edition, at)) {
        const kept = edition ? 'what has come is kept' : 'finished files are kept';
        const message = `The download of ${url} broke off (${messageOf(cause)}). Try again: ${kept}.`;
        throw new EngineError('download_failed', message, { cause });
      }
      body = answer.response.body;
    }
  }
}
