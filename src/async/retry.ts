import { abortable } from './abortable.ts';

/** How long a `Retry-After` header asks a client to wait. It holds a number of seconds, or a date. */
export function secondsAskedBy(headers: Headers): number | undefined {
  const asked = headers.get('Retry-After')?.trim() ?? '';
  // The server's own clock, where it gives one, since ours may differ.
  const now = Date.parse(headers.get('Date') ?? '') || Date.now();
  const seconds = /^\d+(\.\d+)?$/.test(asked) ? Number(asked) : (Date.parse(asked) - now) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(seconds, 0);
}

/** Rejects with the signal's reason as soon as it aborts. */
export function pause(seconds: number, signal: AbortSignal | undefined): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const wait = new Promise<void>((resolve) => (timer = setTimeout(resolve, seconds * 1000)));
  return abortable(wait, signal).finally(() => clearTimeout(timer));
}
