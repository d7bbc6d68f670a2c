import { quote } from '../../../ir/diagnostic.ts';
import type { Span } from '../../../ir/expression.ts';
import type { Edit } from './edit.ts';
import type { SourceIndex } from './source-index.ts';

/** Plain data, so that it can leave a worker. */
export interface Fix {
  title: string;
  edits: Edit[];
  /** What the user is to write over next, in the text after the edits. */
  selection?: Span;
}

/** Where a diagnostic points. */
export interface Fault {
  sourceIndex: SourceIndex;
  span: Span;
  text: string;
}

export type Fixer = (fault: Fault) => (Fix | undefined | false)[];

export function replace(span: Span, insert: string, title = `Change to ${quote(insert)}`): Fix {
  return { title, edits: [{ ...span, insert }] };
}
