import type { AnswerMatcher } from '../../decode/answer-matcher.ts';
import { modelOdds } from '../../sampling/odds.ts';
import type { Cursor } from '../cursor.ts';
import type { ScalarReading } from '../notations/notation.ts';
import type { Offsets, Piece, SourceText } from '../quotes/source-text.ts';
import { isAbsent, respellings, type Respelling } from '../respell/index.ts';
import type { Decision } from './decision.ts';
import type { ScalarSlot } from './scalar-slot.ts';

/** Where a quote must be written and the model has none, spans from this many starts are compared. */
const MOST_STARTS = 8;
/** From each start: how many valid spans, and of how many words and marks at most. */
const MOST_ENDS = 6;
const MOST_PIECES = 80;
/** How many single words are compared besides, and how many spellings of one span. */
const MOST_WORDS = 16;

/** Undefined where the value is no quote. */
export function quoteAt(decision: Decision, lead: Cursor, slot: ScalarSlot): QuoteSlot | undefined {
  const quotes = decision.job.values?.quotes;
  return quotes?.isAt(lead.place) ? new QuoteSlot(decision, lead, slot, quotes.source) : undefined;
}

/** The place of a quote, in which the source's own spans are tried for what the model wrote. None cuts a word. */
export class QuoteSlot {
  readonly #decision: Decision;
  readonly #lead: Cursor;
  readonly #slot: ScalarSlot;
  readonly #source: SourceText;

  constructor(decision: Decision, lead: Cursor, slot: ScalarSlot, source: SourceText) {
    this.#decision = decision;
    this.#lead = lead;
    this.#slot = slot;
    this.#source = source;
  }

  /** The source's spellings first. The usual ones serve whatever else the schema allows here. */
  *respellings(reading: ScalarReading): Generator<Respelling, void> {
    const { text } = reading;
    const source = this.#source;
    if (reading.isQuoted && source.text.includes(text)) yield { as: 'string', texts: [text] };
    // "None" is no quote of a "none" that the source happens to have.
    if (!isAbsent(reading)) {
      yield { as: 'string', texts: this.#textsLike(text) };
      yield { as: 'string', texts: this.#textsLike(text.replace(/^["'“‘\s]+|["'”’.,;:!?\s]+$/g, '')) };
    }
    const cutsWord = (other: string): boolean =>
      source.text.includes(other) && !source.occurrencesOf(other).some((span) => source.isWhole(span));
    for (const usual of respellings(reading))
      yield usual.as === 'word' ? usual : { ...usual, texts: usual.texts.filter((one) => !cutsWord(one)) };
  }

  /** Past the source's spelling of `text`, which is the start of a long quote. */
  begin(text: string): Cursor | undefined {
    return this.#firstOf(this.#source.spansLike(text), (span) => this.#slot.begin(span, 'string'));
  }

  /** If `text` is in the source but breaks another condition: past the longest run of its words that is valid. */
  writePart(text: string): Cursor | undefined {
    const source = this.#source;
    const [from, to] = source.spansLike(text).find((span) => source.isWhole(span)) ?? [];
    if (from === undefined || to === undefined) return undefined;
    const pieces = source.pieces.filter((piece) => piece.from >= from && piece.to <= to);
    const ends = new Set([to, ...pieces.filter(({ isWord }) => isWord).map((piece) => piece.to)]);
    const parts = pieces
      .flatMap((_, index) => spansFrom(pieces.slice(index, index + MOST_PIECES)))
      .filter((span) => ends.has(span[1]));
    // What is only too long keeps its start, as any string does.
    const rank = ([start, end]: Offsets): number => end - start + (start === from ? to : 0);
    const spans = parts.sort((a, b) => rank(b) - rank(a));
    return this.#firstOf(spans, (span) => this.#slot.write(span, 'string'));
  }

  /** Valid spans of whole words, from the starts that are nearest to `wanted` and likeliest for the model. */
  async candidates(wanted: string): Promise<{ cursor: Cursor }[]> {
    const slot = this.#slot;
    if (!slot.isHeld) return [];
    const { pieces } = this.#source;
    const found = new Map<string, Cursor>();
    const add = (span: Offsets): boolean => {
      const text = this.#textOf(span);
      const cursor = found.get(text) ?? slot.write(text, 'string');
      if (cursor) found.set(text, cursor);
      return cursor !== undefined;
    };

    let [starts, words] = [0, 0];
    for (const index of await this.#rankedStarts(wanted)) {
      const spans = spansFrom(pieces.slice(index, index + (starts < MOST_STARTS ? MOST_PIECES : 2)));
      let ends = 0;
      for (const span of spans) {
        if (ends === MOST_ENDS || !slot.begin(this.#textOf(span), 'string')) break;
        ends += Number(add(span));
      }
      // A start that leads far counts, though it found nothing, or each would be followed in vain.
      if (ends > 0 || (spans.length > MOST_ENDS && slot.begin(this.#textOf(spans[MOST_ENDS]), 'string')))
        starts++;
      if (ends > 0 && ++words === MOST_WORDS) break;
    }
    return Array.from(found.values(), (cursor) => ({ cursor }));
  }

  /** Indexes of the source's pieces. Of those that start alike, only the first is kept. */
  async #rankedStarts(wanted: string): Promise<number[]> {
    const { job, model, ledger } = this.#decision;
    const { pieces } = this.#source;
    const { notation } = this.#lead.place;
    const opened = notation.pastLead(this.#lead)?.after(notation.quotings('string')[0].open);
    if (!opened) return [];
    const tokens = ledger.allTokensOf(opened).slice(0, model.room);
    const odds = modelOdds(job.start.sampler.biased((await model.read(tokens))[0]));

    const { encode } = (job.start.matcher as AnswerMatcher).setting;
    const own = new Set(wanted.toLowerCase().match(/[\p{L}\p{N}]+/gu));
    const seen = new Set<string>();
    const starts = pieces.flatMap(({ from, to }, index) => {
      const word = this.#textOf([from, to]);
      const start = this.#textOf([from, pieces[index + 1]?.to ?? to]);
      if (seen.has(start) || !word.isWellFormed()) return [];
      seen.add(start);
      const [first] = encode(word);
      return [{ index, isOwn: own.has(word.toLowerCase()), logprob: odds.logprobOf(first) }];
    });
    return starts
      .sort((a, b) => Number(b.isOwn) - Number(a.isOwn) || b.logprob - a.logprob)
      .map(({ index }) => index);
  }

  #textsLike(text: string): string[] {
    const whole = this.#source.spansLike(text).filter((span) => this.#source.isWhole(span));
    return [...new Set(whole.map((span) => this.#textOf(span)))].slice(0, MOST_WORDS);
  }

  #firstOf(spans: Offsets[], write: (text: string) => Cursor | undefined): Cursor | undefined {
    for (const text of new Set(spans.map((span) => this.#textOf(span)))) {
      const cursor = write(text);
      if (cursor) return cursor;
    }
    return undefined;
  }

  #textOf(span: Offsets): string {
    return this.#source.text.slice(...span);
  }
}

/** The spans from the first piece to each word, and to a mark such as `%` or `)` that closes up to one. */
function spansFrom(pieces: Piece[]): Offsets[] {
  const endsSpan = ({ isWord, from }: Piece, index: number): boolean =>
    isWord || (index > 0 && pieces[index - 1].isWord && pieces[index - 1].to === from);
  return pieces.filter(endsSpan).map(({ to }) => [pieces[0].from, to]);
}
