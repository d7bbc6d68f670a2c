import type { Cursor } from '../cursor.ts';
import { advance, type Container } from '../place.ts';

/** The keys that the shortest way to finish still writes in `container`, in their order. */
export function requiredKeys(start: Cursor, container: Container | undefined): string[] {
  const keys = new Set<string>();
  const from = start.text.length;
  const isFirst = start.place.part === 'lead';
  let cursor: Cursor | undefined = start;
  // In YAML, an object is known for one only at the colon of its first key.
  const isOpen = (): boolean => {
    let open = cursor?.place.container;
    while (open && open.from !== container?.from) open = open.outer.container;
    return open !== undefined || (isFirst && keys.size === 0);
  };
  for (let plan = start.lookahead.plan(start.position, Infinity); plan?.rest && isOpen(); plan = plan.rest) {
    cursor = cursor?.afterToken(plan.token, (place, char) => {
      const next = advance(place, char);
      const isOwn = next.part === 'lead' && next.leadFrom > from && next.container?.from === container?.from;
      if (isOwn) keys.add(next.key);
      return next;
    });
  }
  return [...keys];
}
