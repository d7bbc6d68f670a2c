import { distance } from 'fastest-levenshtein';

const LONGEST_COMPARED = 100;

/** The name that was most likely meant, if any is near enough. */
export function nearestName(name: string, candidates: readonly string[]): string | undefined {
  if (name.length > LONGEST_COMPARED) return undefined;
  let nearest: string | undefined;
  let least = Math.max(3, name.length / 2 + 1);
  for (const candidate of candidates) {
    let edits = distance(name.toLowerCase(), candidate.toLowerCase());
    // Letters that are only left out, as in an abbreviation, count for less than letters that differ.
    if (edits === Math.abs(name.length - candidate.length)) edits *= 0.7;
    else if (edits > name.length / 2) continue;
    if (edits < least) [nearest, least] = [candidate, edits];
  }
  return nearest;
}
