import type { EditorState, Text } from '@codemirror/state';
import { Outline } from '../../../grammar/frontends/gbnf/editing/outline.ts';

/** Reading a longer text would be felt, so there suggestions and descriptions wait for a command. */
export const LONGEST_UNASKED = 200_000;

const outlines = new WeakMap<Text, Outline>();

/** Read once for each text, and only when something asks. */
export function outlineOf({ doc }: EditorState): Outline {
  const outline = outlines.get(doc) ?? new Outline(doc.toString());
  outlines.set(doc, outline);
  return outline;
}
