import type { Lookahead } from '../../grammar/matcher/lookahead/lookahead.ts';
import type { Position } from '../../grammar/matcher/position.ts';
import { Role } from '../../grammar/vocabulary/token-table.ts';
import { BETWEEN_CHARACTERS, utf8After, verbatimDecoder } from '../../grammar/vocabulary/utf8.ts';
import { advance, pastScalar, type Place } from './place.ts';

const NO_BYTES = new Uint8Array();
/** A string that takes each of these next has no pattern to speak of. */
const PROBES = 'Zz7 #é';
/** YAML needs quotes for the others. */
const BARE_PROBES = 'Zz7';
const decoder = verbatimDecoder();
const encoder = new TextEncoder();

/** What may follow a number or a word, in one notation or another. */
export const TERMINATORS = ',}])\n';

/** An output, real or supposed, with its position in the grammar and its place in the value. It is immutable. */
export class Cursor {
  readonly lookahead: Lookahead;
  readonly position: Position;
  readonly place: Place;
  readonly text: string;
  /** The first bytes of a character, which `text` lacks. */
  readonly pending: Uint8Array;

  constructor(
    lookahead: Lookahead,
    position: Position,
    place: Place,
    text = '',
    pending: Uint8Array = NO_BYTES,
  ) {
    this.lookahead = lookahead;
    this.position = position;
    this.place = place;
    this.text = text;
    this.pending = pending;
  }

  /** Whether any text may follow, which is not so in a member of an `enum`, a number or a date. */
  get isFree(): boolean {
    const isBare = this.place.part === 'scalar' && !this.place.closer;
    return [...(isBare ? BARE_PROBES : PROBES)].every((char) => this.after(char));
  }

  /** Undefined if the grammar refuses the token. */
  afterToken(token: number, step = advance): Cursor | undefined {
    const { table } = this.lookahead;
    if (table.roles[token] === Role.End) return this.position.ends ? this : undefined;
    const position = this.position.after(token);
    if (!position) return undefined;
    const bytes = Uint8Array.of(...this.pending, ...table.bytesOf(token));
    let whole = bytes.length;
    while (utf8After(BETWEEN_CHARACTERS, bytes.subarray(0, whole)) !== BETWEEN_CHARACTERS) whole--;
    const added = decoder.decode(bytes.subarray(0, whole));
    const place = added.split('').reduce((before, char) => step(before, char), this.place);
    return new Cursor(this.lookahead, position, place, this.text + added, bytes.subarray(whole));
  }

  afterByte(byte: number): Cursor | undefined {
    const token = this.lookahead.byteTokens.get(byte);
    return token === undefined ? undefined : this.afterToken(token);
  }

  /** Undefined if the grammar refuses the text. */
  after(text: string): Cursor | undefined {
    const reached = this.along(text);
    return reached.text.length === this.text.length + text.length ? reached : undefined;
  }

  /** Goes on for as many whole characters of `text` as the grammar allows. */
  along(text: string): Cursor {
    return walk(this, text);
  }

  /** Goes on for as much of a refused token as the grammar allows. */
  alongToken(token: number): Cursor {
    const { table } = this.lookahead;
    const isText = table.roles[token] !== Role.End && this.pending.length === 0;
    return isText ? this.along(verbatimDecoder().decode(table.bytesOf(token), { stream: true })) : this;
  }

  /** Ends the scalar that it is in, if the grammar lets that end here. */
  ended(): Cursor | undefined {
    const { closer, part, isEscaped } = this.place;
    if (part !== 'scalar' || isEscaped || this.pending.length > 0) return undefined;
    if (closer) return this.after(closer);
    const isEndedBy = (char: string): boolean => (this.after(char)?.place.part ?? part) !== part;
    const mayEnd = this.position.ends || [...TERMINATORS].some(isEndedBy);
    return mayEnd ? this.at(pastScalar(this.place)) : undefined;
  }

  at(place: Place): Cursor {
    return new Cursor(this.lookahead, this.position, place, this.text, this.pending);
  }
}

function walk(start: Cursor, text: string): Cursor {
  const { table } = start.lookahead;
  const controls = new Map(Array.from(table.findControls(text), (match) => [match.index, match[0]]));
  let cursor = start;
  for (let at = 0; at < text.length; at = cursor.text.length - start.text.length) {
    const control = table.controls.get(controls.get(at) ?? '');
    const char = String.fromCodePoint(text.codePointAt(at) as number);
    const next =
      (control === undefined ? undefined : cursor.afterToken(control)) ??
      encoder.encode(char).reduce<Cursor | undefined>((before, byte) => before?.afterByte(byte), cursor);
    if (!next || !char.isWellFormed()) break;
    cursor = next;
  }
  return cursor;
}
