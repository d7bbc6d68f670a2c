import { RegExpParser, type AST } from '@eslint-community/regexpp';
import { grammarError } from '../../../ir/diagnostic.ts';

const MOST_STEPS = 20_000_000;

/** Each leads on to `next`. */
type Place =
  | { kind: 'end' }
  /** One character or an anchor, which the built-in engine tests in constant time. */
  | { kind: 'atom'; test: RegExp; next: Place }
  | { kind: 'mark'; slot: number; next: Place }
  | { kind: 'backreference'; slot: number; next: Place }
  | { kind: 'look'; node: AST.LookaroundAssertion; body: Place; next: Place }
  /** Earlier options are preferred. Those of a count are made when it is reached. */
  | { kind: 'fork'; options: () => Place[] };

/** Where groups began and ended, latest first. */
interface Marks {
  slot: number;
  offset: number;
  earlier?: Marks;
}

export interface Match {
  from: number;
  to: number;
  groups: Map<string, string>;
}

const END: Place = { kind: 'end' };

/**
 * Searches as `RegExp` does, but never tries one choice twice at one offset. So, as in Go, for which these
 * regexes are written, the time does not explode with the text.
 */
export class BoundedRegex {
  readonly #flags: string;
  readonly #groups: AST.CapturingGroup[] = [];
  readonly #atoms = new Map<string, RegExp>();
  readonly #pattern: AST.Pattern;
  /** What a backreference matches depends on the way to it, so then nothing is remembered. */
  readonly #remembers: boolean;
  #text = '';
  #steps = 0;

  constructor({ source, flags, unicode }: RegExp) {
    this.#flags = `${flags}y`;
    this.#pattern = new RegExpParser().parsePattern(source, 0, source.length, { unicode });
    this.#remembers = !/\\(k<|[1-9])/.test(source);
  }

  /** @throws {GrammarError} past the limit on steps. */
  matchesIn(text: string): Match[] {
    [this.#text, this.#steps] = [text, 0];
    const start = this.#choice(this.#pattern, END);
    const matches: Match[] = [];
    const tried = new Map<Place, Set<number>>();
    for (let from = 0; from <= text.length; from++) {
      const found = this.#run(start, from, undefined, tried);
      if (!found) continue;
      const groups = this.#groups.map(
        ({ name }, index) => [name ?? '', this.#textOf(2 * index, found)] as const,
      );
      matches.push({ from, to: found.offset, groups: new Map(groups) });
      from = Math.max(from, found.offset - 1);
      // The way that matched has not failed.
      for (const offsets of tried.values()) offsets.delete(found.offset);
      this.#spend(tried.size);
    }
    return matches;
  }

  #choice({ alternatives }: { alternatives: AST.Alternative[] }, next: Place): Place {
    const sequence = ({ elements }: AST.Alternative): Place =>
      elements.reduceRight((rest, element) => this.#before(element, rest), next);
    return fork(() => alternatives.map(sequence));
  }

  #before(node: AST.Element, next: Place): Place {
    this.#spend(8);
    if (node.type === 'Quantifier') return this.#rounds(node, 0, next);
    if (node.type === 'Group' && !node.modifiers) return this.#choice(node, next);
    if (node.type === 'Backreference')
      return { kind: 'backreference', slot: this.#slotOf([node.resolved].flat()[0]), next };
    if (node.type === 'Assertion' && 'alternatives' in node)
      return { kind: 'look', node, body: this.#choice(node, END), next };
    if (node.type === 'CapturingGroup') {
      const slot = this.#slotOf(node);
      return { kind: 'mark', slot, next: this.#choice(node, { kind: 'mark', slot: slot + 1, next }) };
    }
    const test = this.#atoms.get(node.raw) ?? new RegExp(node.raw, this.#flags);
    this.#atoms.set(node.raw, test);
    return { kind: 'atom', test, next };
  }

  #rounds(node: AST.Quantifier, done: number, next: Place): Place {
    const { element, min, max, greedy } = node;
    const place: Place = fork(() => {
      const isLoop = done >= min && max === Infinity;
      const again = this.#before(element, isLoop ? place : this.#rounds(node, done + 1, next));
      return done < min ? [again] : greedy ? [again, next] : [next, again];
    });
    return done < max ? place : next;
  }

  #slotOf(group: AST.CapturingGroup): number {
    if (!this.#groups.includes(group)) this.#groups.push(group);
    return 2 * this.#groups.indexOf(group);
  }

  /** The marks of the preferred match from `offset`, the latest of which is its end. */
  #run(
    start: Place,
    from: number,
    before: Marks | undefined,
    tried: Map<Place, Set<number>>,
    end?: number,
  ): Marks | undefined {
    const stack = [{ place: start, offset: from, marks: before }];
    for (let top = stack.pop(); top; top = stack.pop()) {
      const { place, offset, marks } = top;
      this.#spend(4);
      if (place.kind === 'end') {
        if (offset === (end ?? offset)) return { slot: -1, offset, earlier: marks };
      } else if (place.kind === 'fork') {
        const offsets = tried.get(place) ?? new Set();
        if (offsets.has(offset)) continue;
        if (this.#remembers) tried.set(place, offsets.add(offset));
        for (const option of place.options().toReversed()) stack.push({ place: option, offset, marks });
      } else if (place.kind === 'mark') {
        stack.push({ place: place.next, offset, marks: { slot: place.slot, offset, earlier: marks } });
      } else if (place.kind === 'atom') {
        place.test.lastIndex = offset;
        if (place.test.test(this.#text))
          stack.push({ place: place.next, offset: place.test.lastIndex, marks });
      } else if (place.kind === 'backreference') {
        const text = this.#textOf(place.slot, marks);
        if (this.#text.startsWith(text, offset))
          stack.push({ place: place.next, offset: offset + text.length, marks });
      } else {
        const found = this.#look(place, offset, marks);
        if (place.node.negate === !found) stack.push({ place: place.next, offset, marks: found ?? marks });
      }
    }
    return undefined;
  }

  #look(
    { node, body }: Place & { kind: 'look' },
    offset: number,
    marks: Marks | undefined,
  ): Marks | undefined {
    const tried = new Map<Place, Set<number>>();
    if (node.kind === 'lookahead') return this.#run(body, offset, marks, tried);
    // With no count or backreference, it matches no more than its own length.
    const first = /[*+{]|\\[k1-9]/.test(node.raw) ? 0 : Math.max(0, offset - 2 * node.raw.length);
    let found: Marks | undefined;
    for (let from = offset; from >= first && !found; from--)
      found = this.#run(body, from, marks, tried, offset);
    return found;
  }

  #textOf(slot: number, marks: Marks | undefined): string {
    let to: number | undefined;
    for (let mark = marks; mark; mark = mark.earlier) {
      this.#spend(1);
      if (mark.slot === slot + 1) to ??= mark.offset;
      else if (mark.slot === slot && to !== undefined) return this.#text.slice(mark.offset, to);
    }
    return '';
  }

  #spend(steps: number): void {
    if ((this.#steps += steps) <= MOST_STEPS) return;
    const limit = MOST_STEPS.toLocaleString('en');
    throw grammarError(
      'limit_response_regex',
      `A \`response_regex\` takes more than the limit of ${limit} steps on this reply.`,
    );
  }
}

function fork(make: () => Place[]): Place {
  let options: Place[] | undefined;
  return { kind: 'fork', options: () => (options ??= make()) };
}
