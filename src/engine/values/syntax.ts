/** How the text of a schema's output becomes a value. An integer that no double holds becomes a `bigint`. */
export interface Syntax {
  /** `text` is a whole sentence of the schema's grammar. */
  parse(text: string): unknown;
  /** For one output: what a start of its text settles, or `undefined` if nothing yet. */
  createPartialParser(): (text: string) => unknown;
}
