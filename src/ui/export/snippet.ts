/** Text to take elsewhere. */
export interface Snippet {
  text: string;
  /** Sentences on where it will not behave as the page does. */
  notes: string[];
}
