interface Piece {
  id: number;
  /** The characters that it completes, or a control token's spelling. Empty inside a character. */
  text: string;
  /** Present if it is not whole characters by itself. */
  bytes?: number[];
  special?: 'end' | 'control';
}

export interface Candidate extends Piece {
  /** The model's own, before the mask, biases and samplers. */
  probability: number;
  allowed: boolean;
}

/** What the model wanted at one step, and what it was let have. */
export interface Choice {
  /** Likeliest first: the model's favourites, the best that were allowed, and the token that was written. */
  candidates: Candidate[];
  allowedCount: number;
  vocabularySize: number;
}

/** One token of a traced output. */
export interface Step extends Piece {
  /**
   * - `chosen`: drawn, with the model's likeliest token allowed.
   * - `overruled`: drawn, with the model's likeliest token blocked.
   * - `revised`: part of a value or key that was respelt, or decided as a whole.
   * - `forced`: written without asking the model.
   * - `steered`: took the place of the token drawn, so that the output can end in time.
   * - `replayed`: given in the request's `replay`.
   */
  origin: 'chosen' | 'overruled' | 'revised' | 'forced' | 'steered' | 'replayed';
  /** `free` is with no constraint, or up to and including the token that fires a trigger. */
  phase: 'reasoning' | 'free' | 'constrained';
  /** The constraint had read this many UTF-16 units, from the end, of the earlier steps' text. */
  readLength: number;
  /** Absent where the model was not asked. */
  choice?: Choice;
}
