import { byItem, Item, settled, type Cycle, type PendingFrame, type Frame } from './frame.ts';
import { sortDistinct } from '../sort.ts';
import { TermKind } from '../terms/term.ts';

/** Separates frames that wait on each other from those that only wait on them. `hanging` has callers first. */
export function separateCycles(pendingFrames: PendingFrame[]): {
  tied: PendingFrame[];
  hanging: PendingFrame[];
} {
  const dependants = new Map<Frame, number>(
    pendingFrames.map((pending) => [pending, pending.dependants?.length ?? 0]),
  );
  const hanging = pendingFrames.filter((pending) => dependants.get(pending) === 0);
  for (const pending of hanging) {
    for (const { frame } of pending.items) {
      const count = dependants.get(frame);
      if (count) dependants.set(frame, count - 1);
      if (count === 1) hanging.push(frame as PendingFrame);
    }
  }
  return {
    tied: pendingFrames.filter((pending) => dependants.get(pending) !== 0),
    hanging: hanging.reverse(),
  };
}

export function settledItems(items: readonly Item[]): Item[] {
  return sortDistinct(
    items.map(({ rest, frame }) => new Item(rest, settled(frame))),
    byItem,
  );
}

/** All that a frame waits for, through any tail calls. */
function withoutJumps(start: Frame): Pick<Frame, 'items' | 'ends'> {
  const frames = new Set([start]);
  const items: Item[] = [];
  for (const frame of frames) {
    for (const item of frame.items) {
      if (item.rest.kind === TermKind.Empty) frames.add(item.frame);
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
export function adoptEarlierCycle(pendingFrames: PendingFrame[]): boolean {
  let latest: Cycle | undefined;
  for (const { items } of pendingFrames) {
    for (const { frame } of items) {
      const { cycle } = frame;
      if (!cycle || (latest && latest.frames[0].id >= cycle.frames[0].id)) continue;
      if (
        cycle.terms.length === pendingFrames.length &&
        cycle.terms.every((term, i) => term === pendingFrames[i].term)
      )
        latest = cycle;
    }
  }
  if (!latest) return false;
  const { frames } = latest;
  pendingFrames.forEach((pending, index) => (pending.result = frames[index]));
  const isSame = (pending: PendingFrame, index: number): boolean => {
    const [own, earlier] = [withoutJumps(pending), withoutJumps(frames[index])];
    return (
      own.ends === earlier.ends &&
      own.items.length === earlier.items.length &&
      own.items.every((item, i) => byItem(item, earlier.items[i]) === 0)
    );
  };
  if (pendingFrames.every(isSame)) return true;
  for (const pending of pendingFrames) pending.result = undefined;
  return false;
}
