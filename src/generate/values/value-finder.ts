import type { ReplyParser } from '../../grammar/frontends/tools/index.ts';
import { JSON_NOTATION } from './notations/json-like.ts';
import { advance, startPlace, type Place } from './place.ts';
import type { ValueLayout } from './value-layout.ts';

const RESPONSE_KEY = /^\s*\{\s*"response"\s*:$/;
/** With room for the most white space that a grammar allows around it. */
const LONGEST_RESPONSE_KEY = 256;

/** Gives each offset of a reply its place. With tools, a parser of its own tells where the values begin. */
export class ValueFinder {
  readonly #layout: ValueLayout;
  #places: Place[];
  #chars: string[] = [];
  #parser: ReplyParser | undefined;
  #parsed = 0;

  constructor(layout: ValueLayout) {
    const { answer, tools } = layout;
    this.#layout = layout;
    const isAnswer = answer && !tools?.names.length;
    this.#places = [isAnswer ? startPlace(answer, 'lead') : startPlace(JSON_NOTATION, 'outside')];
  }

  at(offset: number): Place {
    return this.#places[offset];
  }

  /** Takes the reply's next UTF-16 unit. */
  push(char: string): Place {
    const before = this.#places[this.#chars.length];
    this.#chars.push(char);
    const place = (before.part === 'outside' && this.#valueBegunBy(char, before)) || advance(before, char);
    this.#places.push(place);
    return place;
  }

  cutBack(offset: number): void {
    this.#chars.length = offset;
    this.#places.length = offset + 1;
    if (this.#parsed > offset) [this.#parser, this.#parsed] = [undefined, 0];
  }

  #valueBegunBy(char: string, before: Place): Place | undefined {
    const { answer, tools } = this.#layout;
    if (!tools) return undefined;
    const { length } = this.#chars;
    const parser = (this.#parser ??= tools.createParser());
    parser.push(this.#chars.slice(this.#parsed).join(''));
    this.#parsed = length;
    const call = parser.calls.length - 1;
    if (call > (before.call ?? -1))
      return advance(startPlace(tools.notation, 'envelope', before.offset, call), char);
    if (before.last || call >= 0) return undefined;
    if (tools.wrapsResponse) {
      const isKey = char === ':' && length < LONGEST_RESPONSE_KEY && RESPONSE_KEY.test(this.#chars.join(''));
      return isKey ? startPlace(JSON_NOTATION, 'lead', length) : undefined;
    }
    if (!answer || parser.text === '') return undefined;
    // Only now is it clear that the reply is the answer, and no call.
    this.#places = [startPlace(answer, 'lead')];
    for (const earlier of this.#chars) this.#places.push(advance(this.#places.at(-1) as Place, earlier));
    return this.#places.pop();
  }
}
