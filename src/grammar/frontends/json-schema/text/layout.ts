import type { Expression, Notation } from '../../../ir/expression.ts';

export type Collection = 'object' | 'array';

/** How a value is written at one position of a document. */
export interface Layout {
  /** Of its values, and of its keys. */
  readonly notation: Notation;
  /** A number or a word. */
  scalar(text: Expression): Expression;
  /** What a number with an exponent must fit, where not all of JSON's are numbers. */
  readonly exponentForm?: Expression;
  /** Where `true`, `false` and `null` have other spellings. */
  word?(json: string): Expression;
  /** A string value: one known string, or any that fits an expression. */
  string(value: string | Expression): Expression;
  /** What comes before a member's value. */
  key(name: string | Expression): Expression;
  /** What comes before an item. */
  readonly bullet: Expression;
  readonly separator: Expression;
  /** `members` are one or more, with their separators. */
  collection(kind: Collection, members: Expression, mayBeEmpty: boolean): Expression;
  /** For the members' values. A layout that does not indent gives itself. */
  inner(kind: Collection): Layout;
}

export const BRACKETS = { object: '{}', array: '[]' };
