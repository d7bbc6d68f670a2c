/** Nothing is enforced of these keywords' values, so it does not matter what they hold. */
const UNREAD = /^(default|examples?|x-.*)$/;

function describe(value: unknown): string | undefined {
  if (typeof value === 'function' || typeof value === 'symbol') return `a ${typeof value}`;
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : `${value}`;
  if (typeof value !== 'object' || value === null) return undefined;
  if (value instanceof Map || value instanceof Set || value instanceof RegExp)
    return `a ${value.constructor.name}`;
  if (Array.isArray(value)) return value.includes(undefined) ? 'an array with `undefined` in it' : undefined;
  return '~standard' in value && !isPlainObject(value) ? "a validator's own object" : undefined;
}

/** Made by a literal or by parsing, in any realm, and not a validator. */
export function isPlainObject(value: unknown): value is object {
  return (
    typeof value === 'object' &&
    value !== null &&
    Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null &&
    !Object.keys(value).includes('~standard')
  );
}

/** The first value that `JSON.stringify` silently drops or changes. The input holds no cycle. */
export function findNonJson(value: unknown): { path: string[]; what: string } | undefined {
  const what = describe(value);
  if (what) return { path: [], what };
  if (typeof value !== 'object' || value === null || 'toJSON' in value) return undefined;
  for (const [key, member] of Object.entries(value)) {
    const found = UNREAD.test(key) ? undefined : findNonJson(member);
    if (found) return { ...found, path: [key, ...found.path] };
  }
}
