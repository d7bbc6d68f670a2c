/**
 * As an array literal, for hot code. V8 gives all these arrays one shape, so optimised code is not thrown away when it
 * meets an empty one. Nor does it ever allocate them in the old generation, where they would keep young objects alive.
 */
export function listOf<Element>(...elements: Element[]): Element[] {
  return elements;
}

/** As `map`, whose result has another shape once the caller is optimised. */
export function mapList<From, To>(list: readonly From[], convert: (element: From) => To): To[] {
  const converted = listOf<To>();
  for (let i = 0; i < list.length; i++) converted.push(convert(list[i]));
  return converted;
}
