/** `randomUUID` is missing from pages served over plain HTTP. */
export function randomId(prefix: string): string {
  return (
    prefix + Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(36)).join('')
  );
}
