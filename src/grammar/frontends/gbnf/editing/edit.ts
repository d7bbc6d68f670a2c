import type { Span } from '../../../ir/expression.ts';

/** Replaces a span of the source. The edits of one change never overlap, and all refer to the text before it. */
export interface Edit extends Span {
  insert: string;
}

export type Change = { edits: Edit[] } | { refusal: string };

export function insertion(at: number, insert: string): Edit {
  return { from: at, to: at, insert };
}

export function edited(source: string, edits: Edit[]): string {
  const lastFirst = edits.toSorted((a, b) => b.from - a.from);
  return lastFirst.reduce(
    (text, { from, to, insert }) => text.slice(0, from) + insert + text.slice(to),
    source,
  );
}
