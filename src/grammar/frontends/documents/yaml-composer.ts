import { Composer, type CST, type Document } from 'yaml';
import { LIMITS } from '../../ir/limits.ts';

type FaultListener = (place: unknown, code: string, ...rest: unknown[]) => void;

/** The parser's own check for repeated keys is quadratic. */
const OPTIONS = { uniqueKeys: false, intAsBigInt: true, resolveKnownTags: false };

/** Keeps only the first faults of each kind. Each is an `Error`, and a million of them would fill the heap. */
export function* composeDocuments(tokens: Iterable<CST.Token>, length: number): Generator<Document.Parsed> {
  const counts = new Map<string, number>();
  const hasRoomFor = (code: string): boolean => {
    const count = counts.get(code) ?? 0;
    counts.set(code, count + 1);
    return count < LIMITS.diagnostics;
  };
  const composer = new Composer(OPTIONS);
  // The library has no option for this.
  const record: FaultListener = composer['onError'];
  composer['onError'] = ((place, code, ...rest) => {
    if (hasRoomFor(code)) record(place, code, ...rest);
  }) satisfies FaultListener;
  for (const token of tokens)
    if (token.type !== 'error' || hasRoomFor(token.type)) yield* composer.next(token);
  yield* composer.end(true, length);
}
