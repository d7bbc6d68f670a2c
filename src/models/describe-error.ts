/** A thrown value in words. Runtimes throw strings and plain objects; Node's fetch hides the reason in `cause`. */
export function describeError(error: unknown): string {
  if (typeof error !== 'object' || error === null) return String(error);
  const { message, code, name, cause } = error as Partial<Error> & { code?: string };
  const text = (message || code || name || 'unknown error').toString().replace(/[.\s]+$/, '');
  return cause ? `${text}: ${describeError(cause)}` : text;
}
