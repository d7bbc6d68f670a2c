import { MATCHED, MATCHED_SO_FAR, NO_GROUP, type TriggerNfa } from './nfa.ts';

/**
 * One way in which a trigger may yet match. Thread `i` of a list owns two slots, which stand for places in the
 * output: slot `2i` is where its match began, and slot `2i + 1` where its group did.
 */
export interface TriggerThread {
  readonly place: number;
  /** The first group that has text, or `NO_GROUP`. */
  readonly group: number;
  /** Whether the match has text. */
  readonly hasBegun: boolean;
}

/**
 * Follows each seed to the places that read a byte. As in Pike's machine, the order is the one in which a
 * backtracking engine would try them, the first thread to reach a place keeps it, and a match ends the list.
 */
export function settle<Seed extends TriggerThread>(
  { places }: TriggerNfa,
  seeds: Seed[],
  isAtStart: boolean,
): Seed[] {
  const threads: Seed[] = [];
  const seen = new Set<number>();
  const stack = seeds.toReversed().map((thread) => ({ thread, isAtEnd: false }));
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { thread, isAtEnd } = top;
    const key = 2 * thread.place + Number(isAtEnd);
    if (seen.has(key)) continue;
    seen.add(key);
    const place = places[thread.place];
    if (place.kind === 'step') {
      if (!isAtEnd) threads.push(thread);
      if (thread.place !== MATCHED) continue;
      if (!isAtEnd) break;
      threads.push({ ...thread, place: MATCHED_SO_FAR });
    } else if (place.kind === 'fork') {
      for (const option of place.options.toReversed())
        stack.push({ thread: { ...thread, place: option }, isAtEnd });
    } else if (place.kind !== 'start' || isAtStart) {
      const group = place.kind === 'forget' && place.groups.includes(thread.group) ? NO_GROUP : thread.group;
      stack.push({
        thread: { ...thread, place: place.next, group },
        isAtEnd: isAtEnd || place.kind === 'end',
      });
    }
  }
  return threads;
}

export function freshThread(place: number): TriggerThread {
  return { place, group: NO_GROUP, hasBegun: false };
}

export function hasMatched({ place }: TriggerThread): boolean {
  return place === MATCHED || place === MATCHED_SO_FAR;
}
