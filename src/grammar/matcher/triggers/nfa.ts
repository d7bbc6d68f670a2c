import { ANY_CHAR, charCount, intersect, LAST_CODE_POINT, type CharSet } from '../../ir/char-set.ts';
import { grammarError } from '../../ir/diagnostic.ts';
import type { Pattern } from './pattern.ts';

/** Reads one byte. */
export interface ByteStep {
  kind: 'step';
  targets: Map<number, number>;
  /** The group that the byte belongs to, `NO_GROUP` or `BEFORE_MATCH`. */
  group: number;
}

export type TriggerPlace =
  | ByteStep
  /** Earlier options are preferred. */
  | { kind: 'fork'; options: number[] }
  | { kind: 'start' | 'end'; next: number }
  /** Each round of a repetition drops what its groups held. */
  | { kind: 'forget'; groups: number[]; next: number };

export const NO_GROUP = 0;
export const BEFORE_MATCH = -1;

/** The trigger has matched, whatever follows. */
export const MATCHED = 0;
/** It has matched if the output stops here, as after `$`. */
export const MATCHED_SO_FAR = 1;

const LARGEST_PROGRAM = 1_000_000;
const NON_ASCII = intersect(ANY_CHAR, [0x80, 0x2027, 0x202a, LAST_CODE_POINT]);
/** The first bytes of the characters that have 1, 2 or 3 more, and the characters that may be spelt so. */
const LEADS = [
  { first: 0xc0, count: 32, more: 1, range: [0x80, 0x7ff] },
  { first: 0xe0, count: 16, more: 2, range: [0x800, 0xffff] },
  { first: 0xf0, count: 8, more: 3, range: [0x10000, 0x10ffff] },
];

const bytesFrom = (first: number, target: number): Map<number, number> =>
  new Map(Array.from({ length: 256 - first }, (_, index) => [first + index, target]));

function asciiOf(set: CharSet, target: number): Map<number, number> {
  const targets = new Map<number, number>();
  for (let i = 0; i < set.length; i += 2)
    for (let char = set[i]; char <= Math.min(set[i + 1], 0x7f); char++) targets.set(char, target);
  return targets;
}

/** Whether it holds every character outside ASCII, but for the two line breaks that `.` leaves out. */
function isWide(set: CharSet): boolean {
  return charCount(intersect(set, NON_ASCII)) === charCount(NON_ASCII);
}

/** Thompson's automaton over bytes, for all the text triggers of one matcher. */
export class TriggerNfa {
  readonly places: TriggerPlace[] = [];
  /** By place: no match is fewer bytes away. */
  readonly distances: number[] = [];
  /** Where each trigger's search begins, in the order of the list. */
  readonly searches: number[] = [];
  #groupStarts: number[] = [];
  #size = 0;

  constructor() {
    this.#add({ kind: 'step', targets: bytesFrom(0, MATCHED), group: NO_GROUP }, 0);
    this.#add({ kind: 'step', targets: new Map(), group: NO_GROUP }, 0);
  }

  /** Adds a trigger. Returns the places at which its match and its groups begin. */
  search(pattern: Pattern, anywhere: boolean): { matchStart: number; groupStarts: number[] } {
    this.#groupStarts = [];
    const matchStart = this.#before(pattern, MATCHED, NO_GROUP);
    const skip = (loop: number): number => this.#step(bytesFrom(0, loop), BEFORE_MATCH);
    this.searches.push(anywhere ? this.#loop(skip, matchStart, false) : matchStart);
    return { matchStart, groupStarts: this.#groupStarts };
  }

  /** The place from which `pattern` leads to `next`. */
  #before(pattern: Pattern, next: number, group: number): number {
    this.#spend(1);
    switch (pattern.kind) {
      case 'symbol':
        return this.#character(pattern.set, next, group);
      case 'sequence':
        return pattern.items.reduceRight((rest, item) => this.#before(item, rest, group), next);
      case 'choice':
        return this.#fork(pattern.items.map((item) => this.#before(item, next, group)));
      case 'repeat':
        return this.#repeat(pattern, next, group);
      case 'group': {
        const start = this.#before(pattern.item, next, pattern.group);
        this.#groupStarts.push(start);
        return start;
      }
      default:
        return this.#add({ kind: pattern.kind, next }, this.distances[next]);
    }
  }

  #repeat(
    { item, min, max, greedy, groups }: Pattern & { kind: 'repeat' },
    next: number,
    group: number,
  ): number {
    const round = (after: number): number => {
      const start = this.#before(item, after, group);
      if (groups.length === 0 || max === 1) return start;
      return this.#add({ kind: 'forget', groups, next: start }, this.distances[start]);
    };
    let place = next;
    if (max === Infinity) {
      // Free text need not be UTF-8, and a stray byte must not stop `.*` and so put the trigger out of reach.
      const body =
        item.kind === 'symbol' && isWide(item.set)
          ? (loop: number): number =>
              this.#step(new Map([...asciiOf(item.set, loop), ...bytesFrom(0x80, loop)]), group)
          : round;
      place = this.#loop(body, next, greedy);
    } else {
      for (let count = min; count < max; count++)
        place = this.#fork(greedy ? [round(place), next] : [next, round(place)]);
    }
    for (let count = 0; count < min; count++) place = round(place);
    return place;
  }

  #loop(round: (loop: number) => number, next: number, greedy: boolean): number {
    const options = [next];
    const loop = this.#add({ kind: 'fork', options }, this.distances[next]);
    options.splice(greedy ? 0 : 1, 0, round(loop));
    return loop;
  }

  #character(set: CharSet, next: number, group: number): number {
    const targets = asciiOf(set, next);
    /** By the number of bytes due: the place at which any will do. */
    const whole = [next];
    const branch = (
      into: Map<number, number>,
      first: number,
      count: number,
      chars: CharSet,
      base: number,
      more: number,
    ): void => {
      for (let digit = 0, size = 64 ** more; digit < count && chars.length > 0; digit++) {
        const from = base + digit * size;
        const part = intersect(chars, [from, from + size - 1]);
        if (part.length === 0) continue;
        const rest = (): number => {
          const following = new Map<number, number>();
          branch(following, 0x80, 64, part, from, more - 1);
          return this.#step(following, group);
        };
        into.set(first + digit, charCount(part) === size ? (whole[more] ??= rest()) : rest());
      }
    };
    for (const { first, count, more, range } of LEADS)
      branch(targets, first, count, intersect(set, range), 0, more);
    return this.#step(targets, group);
  }

  #step(targets: Map<number, number>, group: number): number {
    this.#spend(targets.size);
    return this.#add({ kind: 'step', targets, group }, 1 + this.#nearest([...targets.values()]));
  }

  #fork(options: number[]): number {
    return options.length === 1 ? options[0] : this.#add({ kind: 'fork', options }, this.#nearest(options));
  }

  #nearest(places: number[]): number {
    return places.reduce((least, place) => Math.min(least, this.distances[place]), Infinity);
  }

  #add(place: TriggerPlace, distance: number): number {
    this.#spend(4);
    this.distances.push(distance);
    return this.places.push(place) - 1;
  }

  #spend(size: number): void {
    if ((this.#size += size) <= LARGEST_PROGRAM) return;
    throw grammarError(
      'limit_triggers',
      `The triggers need an automaton beyond the limit of ${LARGEST_PROGRAM.toLocaleString('en')} transitions. Lower their counts, or use fewer.`,
    );
  }
}
