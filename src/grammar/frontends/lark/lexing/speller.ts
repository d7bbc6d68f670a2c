import { ANY_TEXT, chars, intersection, reference, repeat, sequence } from '../../../ir/build.ts';
import { intersect, invert, type CharSet } from '../../../ir/char-set.ts';
import { EMPTY, NOTHING, type Expression, type Rule } from '../../../ir/expression.ts';
import type { Lexer } from './lexer.ts';
import { joinExits, pathsFrom, type Exits } from './paths.ts';
import { cached, type Effort, type Ignoring, type Terminal } from './terminal.ts';

/** What the lexer allows between two terminals. */
export interface Gap {
  /** The characters that cannot come next, because the terminal before would take them. */
  barred: CharSet;
  /** By ending of the ignored text: what is barred after it, if it can end so. Empty where none is allowed. */
  afterIgnored: (CharSet | undefined)[];
}

/** Writes the texts that the lexer allows as expressions, which are the terminals' own wherever they can be. */
export class Speller {
  readonly #lexer: Lexer;
  readonly #ignoring: Ignoring | undefined;
  readonly #effort: Effort;
  readonly #sets = new Map<string, CharSet>();
  readonly #gaps = new Map<string, Exits<CharSet>>();
  readonly #rules = new Map<Expression, Rule>();

  constructor(lexer: Lexer, ignoring: Ignoring | undefined, effort: Effort) {
    this.#lexer = lexer;
    this.#ignoring = ignoring;
    this.#effort = effort;
  }

  /** The ignored texts that may come before a terminal, by which of its first characters they bar. */
  gapsBefore(terminal: Terminal, { barred, afterIgnored }: Gap): Exits<CharSet> {
    const all = cached(this.#gaps, JSON.stringify([barred, afterIgnored]), () => {
      const start = this.#interned(barred);
      if (!this.#ignoring) return new Map([[start, EMPTY]]);
      const endings = new Map<CharSet, number[]>();
      afterIgnored.forEach((set, index) => set && cached(endings, this.#interned(set), () => []).push(index));
      const { terminal: ignored, once } = this.#ignoring;
      const step = (before: CharSet): Exits<CharSet> =>
        joinExits(Array.from(endings, ([after, indexes]) => [after, this.texts(ignored, indexes, before)]));
      if (once) return joinExits([[start, EMPTY], ...step(start)]);
      return pathsFrom(start, step, (steps) => this.#effort.spend(steps));
    });
    const first = this.#lexer.firstOf(terminal);
    const gaps = joinExits(Array.from(all, ([set, texts]) => [this.#interned(intersect(set, first)), texts]));
    if (first.length > 0) gaps.delete(this.#interned(first));
    return new Map(Array.from(gaps, ([set, texts]) => [set, tidied(texts)]));
  }

  /** Those of a terminal's texts that have one of the endings, or any if none is given, and start with nothing barred. */
  texts(terminal: Terminal, endings: number[] | undefined, barred: CharSet): Expression {
    const isWhole =
      !endings || (terminal.role !== 'lazy' && endings.length === this.#lexer.endingsOf(terminal).length);
    const texts = isWhole ? terminal.body : this.#lexer.textsOf(terminal, endings);
    const first = this.#lexer.firstOf(terminal);
    const allowed = intersect(first, invert(barred));
    if (allowed.join() !== first.join()) return intersection([texts, sequence([chars(allowed), ANY_TEXT])]);
    if (!terminal.isNamed && terminal.role !== 'ignored') return texts;
    return reference(cached(this.#rules, texts, () => ({ name: terminal.name, body: texts })));
  }

  #interned(set: CharSet): CharSet {
    return cached(this.#sets, set.join(), () => set);
  }
}

/** `"" | a+` as `a*`, and `"" | a` as `a?`. */
export function tidied(texts: Expression): Expression {
  if (texts.kind !== 'choice' || texts.items.length !== 2 || !texts.items.includes(EMPTY)) return texts;
  const some = texts.items.find((item) => item !== EMPTY) ?? NOTHING;
  return some.kind === 'repeat' && some.min <= 1 ? repeat(some.item, 0, some.max) : repeat(some, 0, 1);
}
