import type { Span } from '../ir/expression.ts';

/** One box of a railroad diagram. */
export interface Box {
  /** `text` is fixed, `set` is a kind of character or value, and `note` reads nothing. */
  kind: 'text' | 'set' | 'rule' | 'note';
  label: string;
  span?: Span;
  /** For a `rule`: its index among the diagram's rules. */
  target?: number;
}

/** What a rule's diagram shows, before it has any size. An empty sequence is a bare line. */
export type DiagramShape =
  | Box
  | { kind: 'sequence' | 'choice'; items: DiagramShape[] }
  /** Once or more. */
  | { kind: 'loop'; item: DiagramShape; label: string }
  | { kind: 'group'; item: DiagramShape; label: string };

export interface DiagramRule {
  name: string;
  span?: Span;
  shape: DiagramShape;
}

export interface DiagramData {
  rules: DiagramRule[];
  /** How many more rules there are than the limit. */
  omitted: number;
}
