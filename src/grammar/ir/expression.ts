import type { CharSet } from './char-set.ts';
import { listOf } from './list-of.ts';
import type { Quoting } from './quoting.ts';

/** A stretch of source text, in UTF-16 units. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

interface Node {
  readonly span?: Span;
  /** The schema that it spells, for an export to name. */
  readonly origin?: { readonly pointer: string };
}

/** One character of a set. */
export interface Chars extends Node {
  readonly kind: 'chars';
  readonly set: CharSet;
}

/** Well-formed text. */
export interface Literal extends Node {
  readonly kind: 'literal';
  readonly text: string;
}

export interface SequenceExpression extends Node {
  readonly kind: 'sequence';
  readonly items: readonly Expression[];
}

export interface ChoiceExpression extends Node {
  readonly kind: 'choice';
  readonly items: readonly Expression[];
}

/** Counts stay counters; nothing unrolls them. `max` may be `Infinity`. */
export interface Repeat extends Node {
  readonly kind: 'repeat';
  readonly item: Expression;
  readonly min: number;
  readonly max: number;
}

export interface Reference extends Node {
  readonly kind: 'reference';
  readonly rule: Rule;
}

/** One whole token, given by id or by spelling; negated, any one other token that is text. */
export interface TokenReference extends Node {
  readonly kind: 'token';
  readonly token: number | string;
  readonly negated: boolean;
}

/** Text that fits every item. The items are regular: they hold no reference and nothing deferred. */
export interface Intersection extends Node {
  readonly kind: 'intersection';
  readonly items: readonly Expression[];
  /** A hint as to which of its texts make good samples. */
  readonly suits?: (text: string) => boolean;
}

/** Any text that does not fit a regular item. */
export interface Complement extends Node {
  readonly kind: 'complement';
  readonly item: Expression;
}

/** A deterministic automaton, for regular languages that are large or awkward as expressions. */
export interface StateMachine extends Node {
  readonly kind: 'machine';
  /** Machines with one key are the same machine, and share their masks. */
  readonly key: string;
  /** States are integers from 0, the start, up to 2 ** 30. They need not all lead to an accepting one. */
  accepts(state: number): boolean;
  /** The sets are disjoint. */
  moves(state: number): readonly { set: CharSet; to: number }[];
  /** Present if its texts are the spans of one text. */
  readonly text?: SpannedText;
}

export interface SpannedText {
  readonly chars: Int32Array;
  /** The indexes in `chars` just past the spans that lead to a state. */
  readonly endsOf: (state: number) => Int32Array;
  /** The memory that the machine takes. */
  readonly bytes: number;
}

/** A JSON string, quotes included, whose value fits a regular item. Every escape that `quoting` has is allowed. */
export interface Quoted extends Node {
  readonly kind: 'quoted';
  readonly quoting: Quoting;
  readonly item: Expression;
}

/** A part that is built only when output reaches it, because there are too many like it to build them all. */
export interface Deferred extends Node {
  readonly kind: 'deferred';
  /** Stands in for it in analyses: it matches nothing, or the empty text, exactly when the expansion does. */
  readonly standIn: Expression;
  /** Gives the same expression each time. */
  expand(): Expression;
  /** What building the expansion took, for the limit of whoever asks for it. */
  steps: number;
  /** The expansion, in a form that is quick to match. */
  menu?: () => Menu;
  /** Those of its texts whose keys keep their declared order. Samples and exports show these in its place. */
  inOrder?: () => Expression;
}

/** `lead`, and then one of its choices with the menu after that. */
export interface Menu {
  readonly lead: Expression;
  /** The menus of one object share this array. */
  readonly options: readonly Expression[];
  /** Whether the empty text matches too. */
  readonly isOptional: boolean;
  /** Some of its texts, with the shortest among them. */
  readonly standIn: Expression;
  open(): MenuChoices;
  /** For an offered option. It matches something. */
  after(option: number): Menu;
  /** The stand-in of `after`, without making that. */
  leastAfter(option: number): Expression;
}

export interface MenuChoices {
  /** 1 for each offered option. */
  readonly isOffered: Uint8Array;
  readonly others: readonly OtherChoice[];
}

/** A choice that is not among a menu's options. */
export interface OtherChoice {
  readonly member: Expression;
  readonly next: Menu;
}

/** How values are spelt, as far as it takes to tell whether two texts spell the same one. */
export type Notation =
  /** With bare keys, and Python's three words. */
  | { readonly kind: 'json' }
  /** The text starts in this column. */
  | { readonly kind: 'yaml'; readonly column: number }
  /** As JSON, but strings stand unescaped between two marks. */
  | { readonly kind: 'marked'; readonly mark: string }
  /** Each value has one spelling. */
  | { readonly kind: 'verbatim' };

/** Where some distinct values come from. */
export interface Domain {
  readonly notation: Notation;
  /** There are at least this many. */
  size(): number;
  /** A scope that has this many values needs no more, and any will do until then. Infinity if it is less simple. */
  readonly needed: number;
}

/** The text of a value that no earlier `Distinct` of the innermost scope has had. It is never empty. */
export interface Distinct extends Node {
  readonly kind: 'distinct';
  readonly item: Expression;
  readonly domain: Domain;
}

/** The items of an array or the members of an object. It has enough values for each `Distinct` that it cannot do without. */
export interface Scope extends Node {
  readonly kind: 'scope';
  readonly item: Expression;
  /**
   * What a grammar with no memory has in its place. Any `Distinct` in there may repeat.
   * @throws {GrammarError} if that would allow a value that it must not.
   */
  withoutMemory(): Expression;
}

/** The one form of every constraint. Nodes may be shared; only references and deferred parts make cycles. */
export type Expression =
  | Chars
  | Literal
  | SequenceExpression
  | ChoiceExpression
  | Repeat
  | Reference
  | TokenReference
  | Intersection
  | Complement
  | StateMachine
  | Quoted
  | Deferred
  | Distinct
  | Scope;

export interface Rule extends Node {
  readonly name: string;
  /** Set after the rule is made, so that rules can refer to each other. */
  body: Expression;
  /** A hint that samples read better without it. */
  readonly incidental?: boolean;
}

export const NOTHING: Expression = { kind: 'choice', items: listOf() };
export const EMPTY: Expression = { kind: 'literal', text: '' };

export function childrenOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case 'sequence':
    case 'choice':
    case 'intersection':
      return expression.items;
    case 'repeat':
    case 'complement':
    case 'quoted':
    case 'distinct':
    case 'scope':
      return listOf(expression.item);
    case 'deferred':
      return listOf(expression.standIn);
    default:
      return listOf();
  }
}
