import type { Position } from '../../grammar/matcher/position.ts';
import type { GrammarSetting } from '../decode/answer-matcher.ts';
import { fragmentTokens } from '../decode/fragment-tokens.ts';
import { sharedLength } from '../decode/model-reader.ts';
import type { ChosenToken } from '../output/chosen-token.ts';
import { Cursor } from './cursor.ts';
import { ValueFinder } from './value-finder.ts';
import type { ValueLayout } from './value-layout.ts';

export interface Entry {
  token: ChosenToken;
  /** After the token. */
  cursor: Cursor;
  /** The model's probability, among the allowed tokens, for what this token says. */
  share: number;
}

/** The tokens of one reply, each with its cursor. Those that have not been released can still be replaced. */
export class Ledger {
  readonly entries: Entry[] = [];
  #released = 0;
  readonly #setting: GrammarSetting;
  readonly #finder: ValueFinder;
  readonly #start: Cursor;

  constructor(setting: GrammarSetting, position: Position, layout: ValueLayout) {
    this.#setting = setting;
    this.#finder = new ValueFinder(layout);
    this.#start = new Cursor(setting.lookahead, position, this.#finder.at(0));
  }

  get end(): Cursor {
    return this.after(this.entries.length);
  }

  /** At the end of what can no longer be taken back. */
  get releasedEnd(): Cursor {
    return this.after(this.#released);
  }

  after(length: number): Cursor {
    return length === 0 ? this.#start : this.entries[length - 1].cursor;
  }

  /** `text` is the output, and may go on past it. Undefined if the grammar refuses that. */
  cursorAt(offset: number, text: string): Cursor | undefined {
    const before = this.after(this.#lengthUpTo(offset, 0));
    const cursor = before.after(text.slice(before.text.length, offset));
    return offset <= this.end.text.length ? cursor?.at(this.#finder.at(offset)) : cursor;
  }

  push(token: ChosenToken): Entry {
    const { end } = this;
    const isAnswer = token.phase !== 'reasoning';
    const cursor = isAnswer ? end.afterToken(token.id, (_, char) => this.#finder.push(char)) : end;
    const entry = { token, cursor: cursor as Cursor, share: 1 };
    this.entries.push(entry);
    return entry;
  }

  cutBack(length: number): void {
    this.entries.length = length;
    this.#finder.cutBack(this.end.text.length);
  }

  /** Releases the tokens that `mayGo` passes, up to the first that it does not, or to `length`. */
  release(length: number, mayGo: (entry: Entry) => boolean): ChosenToken[] {
    const from = this.#released;
    for (let index = from; index < length && mayGo(this.entries[index]); index++) {
      const { pending, place } = this.entries[index].cursor;
      // What is released of a string must be readable by itself.
      if ((pending.length === 0 && !place.isEscaped) || index === this.entries.length - 1)
        this.#released = index + 1;
    }
    return this.entries.slice(from, this.#released).map(({ token }) => token);
  }

  /** Whether `cursor` leaves alone what has been released. */
  canReach({ text }: Cursor): boolean {
    return text.startsWith(this.releasedEnd.text);
  }

  /** How many tokens all of these outputs keep. One that they could all keep goes too, so that it can merge. */
  keptBy(cursors: readonly Cursor[]): number {
    const { text } = this.end;
    const shared = Math.min(...cursors.map((cursor) => sharedLength(cursor.text, text)));
    return this.#lengthUpTo(shared - 1, this.#released);
  }

  tokensUpTo(length: number): number[] {
    return this.entries.slice(0, length).map(({ token }) => token.id);
  }

  /** All the tokens of the output `target`: those of this one that it keeps, and then the tokenizer's own. */
  allTokensOf(target: Cursor): number[] {
    const kept = this.keptBy([target]);
    return [...this.tokensUpTo(kept), ...this.tokensOf(target, kept)];
  }

  /** The tokenizer's own tokens for the output `target`, after the first `kept` of this one. */
  tokensOf(target: Cursor, kept: number): number[] {
    const { lookahead, encode } = this.#setting;
    const { table, byteTokens } = lookahead;
    const tokens = this.tokensUpTo(kept);
    const add = (text: string): void => {
      const bytes = new TextEncoder().encode(text);
      const own = text === '' ? [] : fragmentTokens(table, encode, tokens, bytes);
      const isUsable = own.length > 0 && !own.some((token) => lookahead.banned.has(token));
      tokens.push(...(isUsable ? own : Array.from(bytes, (byte) => byteTokens.get(byte) as number)));
    };
    const start = this.after(kept);
    const rest = target.text.slice(start.text.length);
    let from = 0;
    for (const { 0: spelling, index } of table.findControls(rest)) {
      const control = table.controls.get(spelling) as number;
      if (!start.after(rest.slice(0, index))?.afterToken(control)) continue;
      add(rest.slice(from, index));
      tokens.push(control);
      from = index + spelling.length;
    }
    add(rest.slice(from));
    return tokens.slice(kept);
  }

  /** The most tokens, and at least `least`, whose text is whole characters and ends by `offset`. */
  #lengthUpTo(offset: number, least: number): number {
    let length = this.entries.length;
    const isPast = ({ text, pending }: Cursor): boolean => text.length > offset || pending.length > 0;
    while (length > least && isPast(this.after(length))) length--;
    return length;
  }
}
