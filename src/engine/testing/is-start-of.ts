/** Whether `partial` could grow into `whole`, by longer strings and more members. */
export function isStartOf(partial: unknown, whole: unknown): boolean {
  if (partial === undefined) return true;
  if (typeof partial === 'string') return typeof whole === 'string' && whole.startsWith(partial);
  if (typeof partial !== 'object' || partial === null) return partial === whole;
  if (typeof whole !== 'object' || whole === null || Array.isArray(partial) !== Array.isArray(whole))
    return false;
  return Object.entries(partial).every(
    ([key, member]) => Object.hasOwn(whole, key) && isStartOf(member, whole[key]),
  );
}
