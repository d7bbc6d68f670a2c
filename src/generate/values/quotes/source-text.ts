import { foldLetters } from '../folding.ts';

/** Offsets in a source, in UTF-16 units. */
export type Offsets = [from: number, to: number];

/** A word, a number or a mark of punctuation. */
export interface Piece {
  from: number;
  to: number;
  isWord: boolean;
}

/** White space, and the hyphens and underscores that stand for it between words. */
const SPACING = /\s|\p{Cf}|(?<=\p{L})[\p{Pd}_]|[\p{Pd}_](?=\p{L})/uy;

/** The text that quotes are taken from. It is searched only when asked, since most quotes need no second look. */
export class SourceText {
  readonly text: string;
  #pieces: Piece[] | undefined;
  #edges: Set<number> | undefined;
  #folded: Folded | undefined;

  constructor(text: string) {
    this.text = text;
  }

  /** As the platform's dictionary cuts it, which serves scripts with no spaces too. White space is left out. */
  get pieces(): Piece[] {
    const segments = (): Intl.Segments =>
      new Intl.Segmenter(undefined, { granularity: 'word' }).segment(this.text);
    return (this.#pieces ??= Array.from(segments(), ({ segment, index, isWordLike = false }) =>
      segment.trim() === '' ? [] : [{ from: index, to: index + segment.length, isWord: isWordLike }],
    ).flat());
  }

  /** Whether a span cuts no word. */
  isWhole(span: Offsets): boolean {
    const isEdge = (at: number): boolean =>
      !/[\p{L}\p{N}\p{M}]$/u.test(this.text.slice(Math.max(at - 2, 0), at)) ||
      !/^[\p{L}\p{N}\p{M}]/u.test(this.text.slice(at, at + 2)) ||
      (this.#edges ??= new Set(this.pieces.map(({ from }) => from))).has(at);
    return span.every(isEdge);
  }

  occurrencesOf(text: string): Offsets[] {
    return indexesOf(text, this.text).map((from) => [from, from + text.length]);
  }

  /** The spans that differ from `text` only in case, accents, spacing, or the style of quotes and dashes. */
  spansLike(text: string): Offsets[] {
    const { key, starts, ends } = (this.#folded ??= fold(this.text));
    const wanted = fold(text).key;
    return indexesOf(wanted, key).map((at) => [starts[at], ends[at + wanted.length - 1]]);
  }
}

function indexesOf(part: string, text: string): number[] {
  const indexes: number[] = [];
  for (let at = part === '' ? -1 : text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1))
    indexes.push(at);
  return indexes;
}

interface Folded {
  key: string;
  /** By unit of `key`: the offsets of the character that it came from. */
  starts: number[];
  ends: number[];
}

function fold(text: string): Folded {
  const folded: Folded = { key: '', starts: [], ends: [] };
  for (const { 0: char, index } of text.matchAll(/\P{M}\p{M}*/gu)) {
    SPACING.lastIndex = index;
    if (SPACING.test(text)) continue;
    const key = foldLetters(char).replace(/["‘’‚“”„«»]/, "'");
    folded.key += key;
    for (let unit = 0; unit < key.length; unit++) {
      folded.starts.push(index);
      folded.ends.push(index + char.length);
    }
  }
  return folded;
}
