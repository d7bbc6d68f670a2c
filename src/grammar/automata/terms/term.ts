import type { CharSet } from '../../ir/char-set.ts';
import type { Domain, StateMachine } from '../../ir/expression.ts';
import { listOf } from '../../ir/list-of.ts';
import type { Quoting } from '../../ir/quoting.ts';

export const TermKind = {
  Nothing: 0,
  Empty: 1,
  Chars: 2,
  Cat: 3,
  Or: 4,
  Repeat: 5,
  And: 6,
  Not: 7,
  Call: 8,
  Token: 9,
  Machine: 10,
  /** The rest of a JSON string, closing quote included. */
  Quoted: 11,
  /** The same, just after a backslash. */
  Escaped: 12,
  /** See menus.ts. */
  Menu: 13,
  /** A place where the parser stops, for the tracker to pass. */
  Mark: 14,
  /** See lists.ts. */
  List: 15,
} as const;
export type TermKind = (typeof TermKind)[keyof typeof TermKind];

/** After any character from `from` to `to`, what remains of a term is `target`. */
export class Edge {
  readonly from: number;
  readonly to: number;
  readonly target: Term;

  constructor(from: number, to: number, target: Term) {
    this.from = from;
    this.to = to;
    this.target = target;
  }
}

export const byStart = (a: Edge, b: Edge): number => a.from - b.from;

/** One whole token. `utf8` is the decoder's state before it, since tokens can split characters. */
export interface TokenTest {
  readonly id: number;
  readonly negated: boolean;
  readonly utf8: number;
}

/** The start or end of a scope, the end of a distinct value, or the start of one from some domain. */
export type Mark = 'open' | 'close' | 'end' | Domain;

/** The body of a called rule, compiled when first needed. */
export class Callee {
  /** For a deferred part: a stand-in that can be measured without building it. */
  readonly standIn: (() => Term) | undefined;
  /** Whether the stand-in's texts are the part's own, with the shortest among them. */
  readonly isStandInExact: boolean;
  readonly #compile: () => Term;
  #body: Term | undefined = undefined;

  constructor(compile: () => Term, standIn?: () => Term, isStandInExact = false) {
    this.#compile = compile;
    this.standIn = standIn;
    this.isStandInExact = isStandInExact;
  }

  get body(): Term {
    return (this.#body ??= this.#compile());
  }
}

/** The options that one place in a grammar offers. An option is an index in the listing's `texts`. See menus.ts. */
export interface Offer {
  readonly id: number;
  /** The offers of one object share it. */
  readonly listing: { readonly id: number; readonly texts: readonly string[] };
  has(option: number): boolean;
  /** What follows the option's text. It is not regular. */
  after(option: number): Term;
  /** A term that is as dear to finish as `after`, and quicker to make. */
  least(option: number): Term;
  /** The whole offer as an ordinary choice, where that takes fewer terms than one for each option. */
  unfolded?: () => Term;
}

/** The offered options from `first` up to `end`. Their texts start with the same `read` characters, and go on. */
export class MenuRange {
  readonly offer: Offer;
  readonly first: number;
  readonly end: number;
  readonly read: number;

  constructor(offer: Offer, first: number, end: number, read: number) {
    this.offer = offer;
    this.first = first;
    this.end = end;
    this.read = read;
  }
}

/** The sorted texts of a list. */
export interface Texts {
  readonly id: number;
  readonly texts: readonly string[];
  readonly longest: number;
}

/** The texts from `first` up to `end`, which start with the same `read` characters. */
export class ListRange {
  readonly list: Texts;
  readonly first: number;
  readonly end: number;
  readonly read: number;

  constructor(list: Texts, first: number, end: number, read: number) {
    this.list = list;
    this.first = first;
    this.end = end;
    this.read = read;
  }
}

/** A more common term that matches all that a term does. */
export interface Relaxed {
  readonly term: Term;
  /** On text of up to this many characters, the two are sure to be live and nullable alike. */
  readonly slack: number;
}

export const Trait = {
  /** Matches the empty text. */
  Nullable: 1,
  /** Holds no call or token, so it has derivatives and is a state of a finite automaton. */
  Regular: 2,
  /** Holds no intersection, complement or machine, so it surely matches something. */
  Plain: 4,
  /** A few fixed spellings, which lead to few tokens. */
  Narrow: 8,
  /** Holds no JSON string. */
  Unquoted: 16,
} as const;

const NO_TERMS: readonly Term[] = listOf();

/**
 * An interned expression: within one pool, terms of equal structure are one object. Its numbers, but for `max`, are set
 * with `| 0`, since one boxed number would change the shape of every term and discard all the optimised code.
 */
export class Term {
  readonly id: number;
  readonly kind: TermKind;
  readonly items: readonly Term[];
  traits = 0;
  /** Bounds on the length in characters; exact for plain regular terms. */
  shortest = 0;
  longest = 0;
  /** How deep recursion over this term goes; the tail of a `Cat` is looped over and does not count. */
  depth = 0;
  /** The counts of a `Repeat`. A `Machine` keeps its state in `min`, and a `Mark` a flag. */
  min = 0;
  max = 0;
  /** If it is one ASCII character, or a `Cat` that starts with one: that character. */
  lead = -1;
  payload: CharSet | Callee | TokenTest | Mark | StateMachine | MenuRange | ListRange | Quoting | undefined =
    undefined;

  edges: readonly Edge[] | undefined = undefined;
  live: boolean | undefined = undefined;
  relaxed: Relaxed | undefined = undefined;
  farthest = -1;
  isPart: boolean | undefined = undefined;
  /** Where the latest closure to meet it keeps its pending frame. */
  pendingIndex = 0;
  /** The last closure that jumped to this call. */
  stamp = 0;

  constructor(id: number, kind: TermKind, items = NO_TERMS) {
    this.id = id;
    this.kind = kind;
    this.items = items;
  }

  get nullable(): boolean {
    return (this.traits & Trait.Nullable) !== 0;
  }

  get regular(): boolean {
    return (this.traits & Trait.Regular) !== 0;
  }

  get plain(): boolean {
    return (this.traits & Trait.Plain) !== 0;
  }

  get narrow(): boolean {
    return (this.traits & Trait.Narrow) !== 0;
  }
}

/** Whether a mark begins a quoted string with endlessly many values. */
export const isBeforeFreeString = (mark: Term): boolean => mark.min === 1;

export function byId(a: { id: number }, b: { id: number }): number {
  return a.id - b.id;
}
