import {
  adoptCopy,
  copyUrl,
  currentCopy,
  newCopy,
  pickedId,
  storedCopies,
  type Picked,
} from '../../hub/store/picked-copies.ts';
import { cacheShelf } from '../../model/web-llm/cache-shelf.ts';

/** Shared by every tab that is making a copy. A closed tab lets go of it. */
const COPYING = 'bridle copying';

/**
 * Has `fill` store a model under a draft's id, and only then lets `picked`'s name stand for it. However `fill`
 * ends short, the name keeps the model that it had.
 */
export async function replacePicked(picked: Picked, fill: (draftId: string) => Promise<void>): Promise<void> {
  try {
    await navigator.locks.request(COPYING, { mode: 'shared' }, async () => {
      const draft = newCopy(picked);
      await fill(pickedId(draft));
      await adoptCopy(draft);
    });
  } finally {
    await dropUnusedCopies().catch(() => undefined);
  }
}

/** Frees replaced models and abandoned drafts. While any tab is copying, that is left for when it ends. */
export async function dropUnusedCopies(): Promise<void> {
  await navigator.locks.request(COPYING, { ifAvailable: true }, async (lock) => {
    for (const stored of lock ? await storedCopies() : []) {
      // web-llm's shelf clears the store too.
      if (stored.copy !== (await currentCopy(stored))) await cacheShelf.clear(copyUrl(stored));
    }
  });
}
