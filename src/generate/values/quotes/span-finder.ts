import type { Finished } from '../place.ts';
import type { Quotes } from './quotes.ts';
import type { Offsets } from './source-text.ts';

/**
 * Finds where each quote of the answer `text` is in the source, when asked in the answer's order. Of several
 * occurrences it prefers whole words, and within an array the next one that no earlier item has.
 */
export function spanFinder({ source, isAt }: Quotes, text: string): (value: Finished) => Offsets | undefined {
  const earlier = new Map<string, Offsets[]>();
  return ({ place, from, to, isScalar }) => {
    const value = isScalar && isAt(place) ? stringOf(text.slice(from, to)) : '';
    const all = source.occurrencesOf(value);
    const whole = all.filter((span) => source.isWhole(span));
    const spans = whole.length > 0 ? whole : all;
    if (spans.length === 0) return undefined;

    // The same field of each item of an array has one such path.
    let path = place.container?.kind === 'object' ? place.key : '';
    for (let outer = place.container?.outer; outer?.container; outer = outer.container.outer)
      path += outer.container.kind === 'array' ? '/' : `/${outer.key}`;
    const taken = earlier.get(path) ?? [];
    const free = spans.filter(([start, end]) => !taken.some((span) => span[0] < end && start < span[1]));
    const span = free.find(([start]) => start >= (taken.at(-1)?.[1] ?? 0)) ?? free[0] ?? spans[0];
    earlier.set(path, [...taken, span]);
    return span;
  };
}

/** Empty for any other scalar. YAML's bare strings start with a letter. */
function stringOf(spelling: string): string {
  if (spelling.startsWith('"')) return JSON.parse(spelling) as string;
  return /^(?!(?:true|false|null)$)[a-z]/i.test(spelling) ? spelling : '';
}
