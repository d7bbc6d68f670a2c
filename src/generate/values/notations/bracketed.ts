import type { DraftState, ScalarReading } from './notation.ts';

/** An object or array where only a scalar is valid, as text. A list of one scalar stands for that scalar. */
export function readBracketed(draft: string, state: DraftState): ScalarReading | undefined {
  let depth = 0;
  const from = draft.search(/\S/);
  const end = [...draft.matchAll(/"(?:[^"\\]|\\.)*"?|[[\]{}\n]/g)].find(({ 0: mark, index }) => {
    depth += Number('{['.includes(mark)) - Number('}]'.includes(mark));
    return depth === 0 && index > from && mark[0] !== '"';
  });
  if (!end && state === 'open') return undefined;
  const length = end && end.index + end[0].trim().length;
  const text = draft.slice(0, length).trim();
  if (length !== undefined && /^[{[]/.test(text)) {
    const [rest] = /^.*/.exec(draft.slice(length)) as RegExpExecArray;
    // The brackets only began a line of text, as in `[URGENT] Call me`.
    const isText = /^[ :]*[\p{L}\p{N}(]/u.test(rest);
    const isLineOpen = length + rest.length === draft.length;
    if (isLineOpen && state === 'open' && (isText || /^[ :]*$/.test(rest))) return undefined;
    const lineLength = isLineOpen && state === 'cut' ? undefined : length + rest.length;
    if (isText) return { kind: 'scalar', text: text + rest.trimEnd(), isQuoted: false, length: lineLength };
  }
  const only = /^\[\s*(?:"([^"\\]*)"|([^\s,"[\]{}]*))\s*\]$/.exec(text);
  return {
    kind: 'scalar',
    text: only?.[1] ?? only?.[2] ?? text,
    isQuoted: only?.[1] !== undefined,
    // YAML's members on lines of their own have no bracket to end at.
    length: /^[{[]/.test(text) || !draft.slice(0, from).includes('\n') ? length : undefined,
  };
}
