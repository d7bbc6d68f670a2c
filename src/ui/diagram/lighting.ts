import type { Box } from '../../grammar/explain/diagram-types.ts';
import type { Span } from '../constraint.ts';

/** A box can hold more than one thing that is read, as a run of a regex's characters does. */
export function isLit({ span }: Box, highlight: readonly Span[]): boolean {
  return span !== undefined && highlight.some(({ from, to }) => span.from <= from && to <= span.to);
}
