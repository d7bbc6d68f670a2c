import type { CharSet } from './char-set.ts';

/** A stretch of source text, in UTF-16 units. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

interface Node {
  readonly span?: Span;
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

export interface Sequence extends Node {
  readonly kind: 'sequence';
  readonly items: readonly Expression[];
}

export interface Choice extends Node {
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

/** Text that fits every item. The items are regular: they hold no rule or token reference. */
export interface Intersection extends Node {
  readonly kind: 'intersection';
  readonly items: readonly Expression[];
}

/** Any text that does not fit a regular item. */
export interface Complement extends Node {
  readonly kind: 'complement';
  readonly item: Expression;
}

/** The one form of every constraint. Nodes may be shared; only references make cycles. */
export type Expression =
  Chars | Literal | Sequence | Choice | Repeat | Reference | TokenReference | Intersection | Complement;

export interface Rule extends Node {
  readonly name: string;
  /** Set after the rule is made, so that rules can refer to each other. */
  body: Expression;
}

/** What a front end makes: a start rule that matches something, and the text that its spans point into. */
export interface Constraint {
  readonly root: Rule;
  readonly source: string;
}

export const NOTHING: Expression = { kind: 'choice', items: [] };
export const EMPTY: Expression = { kind: 'literal', text: '' };

export function childrenOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case 'sequence':
    case 'choice':
    case 'intersection':
      return expression.items;
    case 'repeat':
    case 'complement':
      return [expression.item];
    default:
      return [];
  }
}
