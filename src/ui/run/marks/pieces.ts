import type { Span } from '../../constraint.ts';

/** Something to say of a stretch of text. An empty stretch is a place where something is missing. */
export interface TextMark extends Span {
  /** The field that it is about. */
  pointer?: string;
  look: 'plain' | 'unsure' | 'overruled' | 'quoted';
  /** Shown on hover. */
  title: string;
  /** Drawn after the stretch, and no part of the text. */
  note?: string;
}

export interface Piece {
  text: string;
  /** Every mark that covers it. */
  marks: TextMark[];
  /** The notes of the marks that end with it. */
  note?: string;
}

/** Cuts a text wherever a mark starts or ends, since marks may nest and overlap. The pieces add up to the text. */
export function piecesOf(text: string, marks: readonly TextMark[]): Piece[] {
  const waiting = marks.filter(({ to }) => to <= text.length).sort((a, b) => b.from - a.from);
  const edges = [...new Set([0, text.length, ...waiting.flatMap(({ from, to }) => [from, to])])];
  const pieces: Piece[] = [];
  const add = (from: number, to: number, covering: TextMark[]): void => {
    const notes = covering.flatMap((mark) => (mark.to === to && mark.note) || []);
    pieces.push({ text: text.slice(from, to), marks: covering, note: notes.join(', ') || undefined });
  };
  let open: TextMark[] = [];
  for (const [index, from] of edges.sort((a, b) => a - b).entries()) {
    const starting = waiting.splice(waiting.findLastIndex((mark) => mark.from > from) + 1).reverse();
    for (const mark of starting) if (mark.to === from) add(from, from, [mark]);
    open = [...open, ...starting].filter(({ to }) => to > from);
    if (from < text.length) add(from, edges[index + 1], open);
  }
  return pieces;
}
