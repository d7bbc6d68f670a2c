/** As an array literal, but V8 never takes to allocating these in the old generation, where they would keep young objects alive. */
export function listOf<Element>(...elements: Element[]): Element[] {
  return elements;
}
