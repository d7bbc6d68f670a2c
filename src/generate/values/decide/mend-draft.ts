import { withCopiedBackslashes } from '../backslashes.ts';
import type { ScalarReading } from '../notations/notation.ts';
import { inputOf } from '../wish.ts';
import type { Decision, Subject } from './decision.ts';
import type { ScalarSlot } from './scalar-slot.ts';
import { WaysOn } from './ways-on.ts';

const KEY_ON_SAME_LINE = /([,;] +)([^\s,;:][^,;:]*): /g;

/** Rewrites a scalar in the draft whose notation makes it say something else than the model meant. Tells if it did. */
export function mendDraft(
  { draft, job, leftOut }: Decision,
  { lead, draftOffset }: Subject,
  slot: ScalarSlot,
  { isQuoted, length }: ScalarReading,
): boolean {
  const raw = draft.text.slice(draftOffset, length === undefined ? undefined : draftOffset + length);
  if (isQuoted) {
    const mended = slot.isHeld && /^\s*"/.test(raw) ? withCopiedBackslashes(raw, inputOf(job)) : raw;
    if (mended !== raw) draft.rewrite(draftOffset, raw.length, mended);
    return mended !== raw;
  }

  // In YAML, `city: Boston, zip: 02108` is meant as two members if the object has that second key.
  const { container, notation } = lead.place;
  if (!notation.unfoldArray || container?.kind !== 'object') return false;
  for (const { 1: separator, 2: key, index } of raw.matchAll(KEY_ON_SAME_LINE)) {
    const text = raw.slice(0, index).trim();
    const past = slot.write(text, 'word') ?? slot.write(text, 'string');
    if (!past || !new WaysOn(past, leftOut).keys.some((declared) => declared.text === key)) continue;
    draft.rewrite(draftOffset + index, separator.length, `\n${' '.repeat(container.indent)}`);
    return true;
  }
  return false;
}
