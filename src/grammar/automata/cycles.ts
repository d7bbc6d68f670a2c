import { byItem, settled, type Cycle, type Draft, type Frame, type Item } from './frame.ts';
import { sortDistinct } from './sort.ts';
import { Kind } from './term.ts';

/** Parts drafts that wait on each other from those that only wait on them. `hanging` has callers first. */
export function separateCycles(drafts: Draft[]): { tied: Draft[]; hanging: Draft[] } {
  const dependants = new Map<Frame, number>(drafts.map((draft) => [draft, draft.dependants?.length ?? 0]));
  const hanging = drafts.filter((draft) => dependants.get(draft) === 0);
  for (const draft of hanging) {
    for (const { frame } of draft.items) {
      const count = dependants.get(frame);
      if (count) dependants.set(frame, count - 1);
      if (count === 1) hanging.push(frame as Draft);
    }
  }
  return { tied: drafts.filter((draft) => dependants.get(draft) !== 0), hanging: hanging.reverse() };
}

export function settledItems(items: readonly Item[]): Item[] {
  return sortDistinct(
    items.map(({ rest, frame }) => ({ rest, frame: settled(frame) })),
    byItem,
  );
}

/** All that a frame waits for, through any tail calls. */
function withoutJumps(start: Frame): Pick<Frame, 'items' | 'ends'> {
  const frames = new Set([start]);
  const items: Item[] = [];
  for (const frame of frames) {
    for (const item of frame.items) {
      if (item.rest.kind === Kind.Empty) frames.add(item.frame);
      else items.push(item);
    }
  }
  return { items: settledItems(items), ends: [...frames].some(({ ends }) => ends) };
}

/**
 * In `sum ::= sum "+" sum`, each operand's frame points to itself and to all those before it. If
 * reading "itself" as the one before gives that one's items, both have the same least solution. Using
 * the earlier one keeps such grammars from growing with their output.
 */
export function adoptEarlierCycle(drafts: Draft[]): boolean {
  let latest: Cycle | undefined;
  for (const { items } of drafts) {
    for (const { frame } of items) {
      const { cycle } = frame;
      if (!cycle || (latest && latest.frames[0].id >= cycle.frames[0].id)) continue;
      if (cycle.terms.length === drafts.length && cycle.terms.every((term, i) => term === drafts[i].term))
        latest = cycle;
    }
  }
  if (!latest) return false;
  const { frames } = latest;
  drafts.forEach((draft, index) => (draft.result = frames[index]));
  const isSame = (draft: Draft, index: number): boolean => {
    const [own, earlier] = [withoutJumps(draft), withoutJumps(frames[index])];
    return (
      own.ends === earlier.ends &&
      own.items.length === earlier.items.length &&
      own.items.every((item, i) => byItem(item, earlier.items[i]) === 0)
    );
  };
  if (drafts.every(isSame)) return true;
  for (const draft of drafts) draft.result = undefined;
  return false;
}
