const LONGEST_INSERTION_SORT = 24;

/** Sorts in place. The built-in sort allocates, which outweighs the work on the short lists met here. */
export function sortInPlace<Element>(
  list: Element[],
  compare: (a: Element, b: Element) => number,
): Element[] {
  if (list.length > LONGEST_INSERTION_SORT) return list.sort(compare);
  for (let i = 1; i < list.length; i++) {
    const element = list[i];
    let place = i;
    for (; place > 0 && compare(list[place - 1], element) > 0; place--) list[place] = list[place - 1];
    list[place] = element;
  }
  return list;
}

/** Sorts in place, and drops repeats. */
export function sortDistinct<Element>(
  list: Element[],
  compare: (a: Element, b: Element) => number,
): Element[] {
  sortInPlace(list, compare);
  let count = Math.min(list.length, 1);
  for (let i = 1; i < list.length; i++) if (compare(list[count - 1], list[i]) !== 0) list[count++] = list[i];
  if (count < list.length) list.length = count;
  return list;
}
