import type { DiagramData } from './diagram-types.ts';
import type { PathStep } from './types.ts';

/** A constraint as its author wrote it. The engine's own form keeps no trace of the source. */
export interface Outline {
  /**
   * What is open where the character at `offset` is read, outermost first. The text after it settles
   * which alternative is meant. `text` must be a sentence or the start of one.
   */
  pathAt(text: string, offset: number): PathStep[];
  diagram(): DiagramData;
}
