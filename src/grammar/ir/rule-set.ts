import type { Rule } from './expression.ts';
import type { Shortest } from './shortest.ts';

/** What a front end makes: a start rule that matches something, and the text that its spans point into. */
export interface RuleSet {
  readonly root: Rule;
  readonly source: string;
  /** It spells JSON's strings, whose needless escapes are not worth listing among what may come next. */
  readonly hasEscapes?: boolean;
  /** The front end's own analysis, if it holds for every vocabulary. */
  readonly shortest?: Shortest;
}
