import type { Calls, Either, FormatParts, Slot, Space } from './parts.ts';

/** One way for some parts to begin. */
export type Head = readonly (string | Space)[];

/** Every way that `parts` go, up to their first slot. */
export function headsOf(parts: FormatParts): Head[] {
  const at = parts.findIndex((part) => typeof part !== 'string' && part.kind !== 'space');
  if (at < 0) return [parts as Head];
  const part = parts[at] as Either | Calls | Slot;
  const before = parts.slice(0, at) as Head;
  if (part.kind !== 'either' && part.kind !== 'calls') return [before];
  return (part.kind === 'either' ? part.options : [part.call])
    .flatMap((option) => headsOf([...option, ...parts.slice(at + 1)]))
    .map((head) => [...before, ...head]);
}
