import type { Cursor } from '../cursor.ts';
import type { Quoting } from '../notations/notation.ts';
import type { Respelling } from '../respell/index.ts';
import { wholeScalars, type WholeText } from './whole-texts.ts';

const LETTERS = ['a', 'e', 'Q', 'x', '1'];

/** The place of one value, in which scalars can be tried. A long string's start may have been streamed already. */
export class ScalarSlot {
  readonly #lead: Cursor;
  /** Where the text goes, for each quoting. */
  readonly #starts: (as: Respelling['as']) => { start: Cursor | undefined; quoting: Quoting }[];
  /** The part of the string that has been streamed. */
  readonly #sent: string;
  #listing: { wholes: WholeText[] | undefined } | undefined;

  constructor(lead: Cursor, releasedEnd: Cursor) {
    const { notation, offset } = lead.place;
    const { part, leadFrom, closer } = releasedEnd.place;
    this.#lead = lead;
    if (part === 'scalar' && leadFrom === offset && releasedEnd.text.length > offset) {
      const sent = notation.readValue(releasedEnd.text.slice(offset), 'cut', lead.place);
      this.#sent = sent?.kind === 'scalar' ? sent.text : '';
      this.#starts = (as) =>
        notation
          .quotings(as)
          .filter(({ close }) => close === closer)
          .map((quoting) => ({ start: releasedEnd, quoting }));
    } else {
      const start = notation.pastLead(lead);
      this.#sent = '';
      this.#starts = (as) =>
        notation.quotings(as).map((quoting) => ({ start: start?.after(quoting.open), quoting }));
    }
  }

  /** Whether the value can still be replaced as a whole. */
  get isHeld(): boolean {
    return this.#sent === '';
  }

  /** Every scalar that is valid here, or undefined if there are many. */
  get wholes(): WholeText[] | undefined {
    return (this.#listing ??= { wholes: wholeScalars(this.#lead) }).wholes;
  }

  get takesNumbers(): boolean {
    return [...'0123456789'].some((digit) => this.begin(digit, 'word') ?? this.begin(`-${digit}`, 'word'));
  }

  get takesStrings(): boolean {
    return this.begin('', 'string') !== undefined;
  }

  /** Past the whole scalar, if it is valid here. */
  write(text: string, as: Respelling['as']): Cursor | undefined {
    return this.#find(text, as, (cursor, { close }) => {
      // An empty string leaves no trace in a notation without opening quotes.
      if (cursor.place.part !== 'scalar') return close.length > 1 ? cursor.after(close) : undefined;
      return cursor.ended();
    });
  }

  /** Past `text`, if a valid scalar starts so. */
  begin(text: string, as: Respelling['as']): Cursor | undefined {
    return this.#find(text, as, (cursor) => (cursor.place.part === 'scalar' ? cursor : undefined));
  }

  /** If `text` is only too long: as much of it as fits. */
  fittingPart(text: string): string | undefined {
    const chars = [...text];
    let [fits, fails] = [[...this.#sent].length, chars.length + 1];
    while (fails - fits > 1) {
      const middle = (fits + fails) >> 1;
      if (this.begin(chars.slice(0, middle).join(''), 'string')) fits = middle;
      else fails = middle;
    }
    const goesOn = (start: string): number =>
      LETTERS.filter((letter) => this.begin(start + letter, 'string')).length;
    const longest = chars.slice(0, fits).join('');
    // A limit on length is where nothing may follow, though one character earlier nearly anything could.
    const isLimit =
      fits < chars.length && goesOn(longest) === 0 && goesOn(chars.slice(0, fits - 1).join('')) >= 2;
    return isLimit ? longest : undefined;
  }

  /** If `text` is only too long: past as many of its words as fit. */
  writeFirstWords(text: string): Cursor | undefined {
    const longest = this.fittingPart(text);
    if (longest === undefined) return undefined;
    for (const end of wordEnds(text)
      .filter((end) => end <= longest.length)
      .reverse()) {
      const words = text.slice(0, end);
      const cursor =
        this.write(words.replace(/[\s,;:([–—-]+$/, '') || words, 'string') ?? this.write(words, 'string');
      if (cursor) return cursor;
    }
    return undefined;
  }

  #find(
    text: string,
    as: Respelling['as'],
    finish: (cursor: Cursor, quoting: Quoting) => Cursor | undefined,
  ): Cursor | undefined {
    if (!text.startsWith(this.#sent)) return undefined;
    const { container, last } = this.#lead.place;
    for (const { start, quoting } of this.#starts(as)) {
      const cursor = start?.after(quoting.escape(text.slice(this.#sent.length)));
      // Text without escapes could run on into other members.
      const isInside =
        cursor?.place.container?.from === container?.from && cursor?.place.last?.to === last?.to;
      const finished = cursor && isInside ? finish(cursor, quoting) : undefined;
      if (finished) return finished;
    }
    return undefined;
  }
}

/** Words end at white space, and in scripts that have none where the platform's dictionary says so. */
function wordEnds(text: string): number[] {
  const segments = [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(text)];
  const isUnspaced = (segment: string): boolean =>
    /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]/u.test(segment);
  return segments
    .filter(({ segment, index }) => index > 0 && (/^\s/.test(segment) || isUnspaced(segment)))
    .map(({ index }) => index);
}
