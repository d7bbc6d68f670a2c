import type { Frontier } from './frontiers.ts';
import type { TokenSet } from './token-set.ts';

/** What one part of a grammar does to the tokens of a frontier. */
export class Split {
  /** The tokens that end inside the part, whatever grammar surrounds it. */
  readonly inside: TokenSet | undefined;
  /** Where the part may end within the other tokens, or with them. */
  readonly exits: Frontier;
  /** The part takes no more bytes of any token than this. */
  readonly reach: number;

  constructor(inside: TokenSet | undefined, exits: Frontier, reach: number) {
    this.inside = inside;
    this.exits = exits;
    this.reach = reach;
  }
}
