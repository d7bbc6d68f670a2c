/** One of the values that hold a place in a text. */
export interface Level {
  /** Its key or index in the value around it. */
  key?: string | number;
  /** Its JSON text. That may be unfinished, or run on past the value's end. */
  json: string;
}

/** Where a character lies in a JSON or YAML text. */
export interface Trail {
  /** Outermost first, starting with the whole text. */
  levels: Level[];
  /** `key` is the innermost level's own key; `new key` is one within it that is not finished. */
  part: 'value' | 'key' | 'new key' | 'end';
}
