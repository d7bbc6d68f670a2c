import { pause, secondsAskedBy } from '../../../async/retry.ts';
import { writeExactJson } from '../../../grammar/frontends/documents/exact-json.ts';
import { EngineError, messageOf } from '../../../request/engine-error.ts';
import { Failure, usageFailure } from '../../command/failure.ts';
import { printable } from '../report.ts';

/** The waits before each further try, unless the server names one. */
const RETRY_SECONDS = [0.5, 2, 5];
const MAX_WAIT_SECONDS = 300;
const PROBE_SECONDS = 20;
const BUSY_STATUSES = [408, 429, 502, 503, 504];
const MAX_REPLY_BYTES = 16_000_000;
const MAX_QUOTED_LENGTH = 300;

interface Reply {
  status: number;
  headers: Headers;
  text: string;
}

/** HTTP to one server. A fault of one row is an `EngineError`, and one that ends the run is a `Failure`. */
export class Connection {
  readonly base: string;
  readonly #headers: Record<string, string>;

  /** `address` may be the server's own, or that of its OpenAI routes. */
  constructor(address: string, key: string | undefined) {
    const url = URL.canParse(address) ? new URL(address) : undefined;
    if (!url || !/^https?:$/.test(url.protocol))
      throw usageFailure('--server must start with http:// or https://.');
    if (url.username || url.password || url.search) {
      throw usageFailure('--server takes no user, password or query. Put a key in BRIDLE_SERVER_KEY.');
    }
    if (key && !/^[ -~]+$/.test(key))
      throw usageFailure('BRIDLE_SERVER_KEY holds a character that no header can.');
    this.base = url.origin + url.pathname.replace(/(\/v1(\/chat\/completions)?|\/api(\/chat)?)?\/*$/, '');
    this.#headers = { 'Content-Type': 'application/json', ...(key && { Authorization: `Bearer ${key}` }) };
  }

  /** Undefined if the server has no JSON there. */
  async get(path: string): Promise<unknown> {
    for (let tries = 0; ; tries++) {
      const reply = await this.#send(path, undefined, AbortSignal.timeout(PROBE_SECONDS * 1000)).catch(
        (error) => {
          throw this.#unreachable(error);
        },
      );
      // llama-server answers 503 while its model loads.
      if (reply.status === 503 && tries < RETRY_SECONDS.length) await pause(RETRY_SECONDS[tries], undefined);
      else if (reply.status === 503 || reply.status === 401) throw this.#refusal(reply);
      else return reply.status === 200 ? jsonOf(reply.text) : undefined;
    }
  }

  async post(path: string, body: object, signal: AbortSignal | undefined): Promise<unknown> {
    for (let tries = 0; ; tries++) {
      const reply = await this.#send(path, writeExactJson(body), signal).catch((error: Error) => error);
      signal?.throwIfAborted();
      const isLast = tries === RETRY_SECONDS.length;
      if (reply instanceof EngineError) throw reply;
      if (reply instanceof Error) {
        if (isLast && isUnreachable(reply)) throw this.#unreachable(reply);
        if (isLast)
          throw new EngineError('inference_failed', `The server's reply broke off: ${messageOf(reply)}.`);
        await pause(RETRY_SECONDS[tries], signal);
        continue;
      }

      const { status, headers, text } = reply;
      if (status === 200) return jsonOf(text);
      const isBusy = BUSY_STATUSES.includes(status);
      const asked = secondsAskedBy(headers);
      const wait = asked ?? RETRY_SECONDS[tries];
      // Any other failure of the server is likely to be this row's, so it is tried just once more.
      if (!isLast && wait <= MAX_WAIT_SECONDS && (isBusy || (status >= 500 && tries === 0)))
        await pause(wait, signal);
      else if ([400, 413, 422].includes(status)) throw new EngineError('invalid_request', describe(reply));
      else if (status >= 500 && status !== 503) throw new EngineError('inference_failed', describe(reply));
      else throw this.#refusal(reply);
    }
  }

  async #send(path: string, body: string | undefined, signal: AbortSignal | undefined): Promise<Reply> {
    const method = body === undefined ? 'GET' : 'POST';
    // The rows go to the address that was given, and to no other.
    const response = await fetch(this.base + path, {
      method,
      headers: this.#headers,
      body,
      signal,
      redirect: 'manual',
    });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_REPLY_BYTES)
        throw new EngineError('inference_failed', "The server's reply is over 16 MB.");
    }
    return { status: response.status, headers: response.headers, text: Buffer.concat(chunks).toString() };
  }

  #unreachable(error: unknown): Failure {
    return new Failure(`error: Could not reach ${this.base} (${messageOf(error)}).`);
  }

  #refusal(reply: Reply): Failure {
    const advice = reply.status === 401 || reply.status === 403 ? ' Put its key in BRIDLE_SERVER_KEY.' : '';
    return new Failure(`error: ${printable(describe(reply))}${advice}`);
  }
}

function isUnreachable({ cause }: Error): boolean {
  const { code = '' } = (cause ?? {}) as NodeJS.ErrnoException;
  return /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$/.test(code);
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Ollama's `error` is a string, llama.cpp's has a `message`, and some of vLLM's have only that. */
function describe({ status, text }: Reply): string {
  const body = jsonOf(text) as { error?: unknown } | undefined;
  const reason = messageOf(body?.error ?? body ?? text).slice(0, MAX_QUOTED_LENGTH);
  return `The server answered HTTP ${status}${reason && `: ${reason}`}.`;
}
