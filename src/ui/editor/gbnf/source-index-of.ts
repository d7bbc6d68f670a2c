import type { EditorState, Text } from '@codemirror/state';
import { SourceIndex } from '../../../grammar/frontends/gbnf/editing/source-index.ts';

/** Reading a longer text would be felt, so there suggestions and descriptions wait for a command. */
export const LONGEST_UNASKED = 200_000;

const sourceIndexes = new WeakMap<Text, SourceIndex>();

/** Read once for each text, and only when something asks. */
export function sourceIndexOf({ doc }: EditorState): SourceIndex {
  const sourceIndex = sourceIndexes.get(doc) ?? new SourceIndex(doc.toString());
  sourceIndexes.set(doc, sourceIndex);
  return sourceIndex;
}
