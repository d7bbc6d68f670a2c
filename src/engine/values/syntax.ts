/** How the text of a schema's output becomes a value. */
export interface Syntax {
  /** `text` is a whole sentence of the schema's grammar. */
  parse(text: string): unknown;
  /** What the start of a sentence settles, or `undefined` if nothing yet. */
  parsePartial(text: string): unknown;
}
