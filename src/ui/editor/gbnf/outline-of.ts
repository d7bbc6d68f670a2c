import type { EditorState, Text } from '@codemirror/state';
import { Outline } from '../../../frontends/gbnf/editing/outline.ts';

const outlines = new WeakMap<Text, Outline>();

/** Read once for each text, and only when something asks. */
export function outlineOf({ doc }: EditorState): Outline {
  const outline = outlines.get(doc) ?? new Outline(doc.toString());
  outlines.set(doc, outline);
  return outline;
}
