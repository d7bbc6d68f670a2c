import type { Span } from '../ir/expression.ts';
import type { DiagramData } from './diagram-types.ts';

/** What a constraint makes of a text. */
export interface Verdict {
  /** `unfinished` is valid so far: the start of a sentence, but not one. */
  outcome: 'match' | 'unfinished' | 'rejected';
  /** How much of the text fits, in UTF-16 units. */
  offset: number;
  /** Of `offset`; both start at 1. */
  line: number;
  column: number;
  /** What may come at `offset`, in readable form. */
  expected: string[];
  /** The grammar names tokens, so only a model's vocabulary makes the verdict certain. */
  needsVocabulary: boolean;
}

/** A rule, group, JSON member or schema keyword that is open at some place in a text. */
export interface PathStep {
  name: string;
  /** The part of it that is being read, in the constraint's source. */
  span?: Span;
}

export interface Explanation {
  /** Outermost first. Empty if the text does not get there, or if finding it takes too long. */
  path: PathStep[];
  /** What may come next, in readable form. */
  expected: string[];
  /** For each candidate that cannot come next, a short reason. */
  blocked: (string | undefined)[];
}

/** A constraint as its author wrote it. The engine's own form keeps no trace of the source. */
export interface Outline {
  /**
   * What is open where the character at `offset` is read, outermost first. The text after it settles
   * which alternative is meant. `text` must be a sentence or the start of one.
   */
  pathAt(text: string, offset: number): PathStep[];
  diagram(): DiagramData;
}
