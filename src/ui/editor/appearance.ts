import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const syntaxColours = HighlightStyle.define([
  { tag: tags.comment, color: 'var(--bridle-muted)' },
  { tag: tags.definition(tags.variableName), fontWeight: '700' },
  { tag: tags.punctuation, color: 'var(--bridle-muted)' },
  { tag: tags.string, color: 'var(--bridle-syntax-literal)' },
  { tag: [tags.regexp, tags.propertyName], color: 'var(--bridle-syntax-class)' },
  { tag: [tags.escape, tags.atom, tags.bool, tags.null], color: 'var(--bridle-syntax-escape)' },
  { tag: [tags.operator, tags.number], color: 'var(--bridle-syntax-repeat)' },
]);

const severityStyles = ['error', 'warning', 'info'].flatMap((severity) => {
  const colour = `var(--bridle-${severity})`;
  return [
    [
      `.cm-lintRange-${severity}`,
      { backgroundImage: 'none', textDecoration: `underline wavy ${colour} 1px`, textUnderlineOffset: '4px' },
    ],
    [`.cm-diagnostic-${severity}`, { borderLeft: `3px solid ${colour}` }],
  ];
});

const theme = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { font: 'var(--bridle-code-font)' },
  '.cm-content': { padding: '12px 0', caretColor: 'var(--bridle-text)' },
  '.cm-line': { padding: '0 16px 0 6px' },
  '.cm-gutters': { background: 'var(--bridle-surface)', color: 'var(--bridle-muted)', border: 'none' },
  '.cm-lineNumbers .cm-gutterElement': { padding: '0 8px 0 16px' },
  '.cm-activeLine': { background: 'none' },
  '&.cm-focused .cm-activeLine': { background: 'var(--bridle-hover)' },
  '&.cm-focused .cm-matchingBracket': { background: 'var(--bridle-selection)' },
  '.cm-placeholder': { color: 'var(--bridle-muted)' },
  '.cm-tooltip': {
    maxWidth: 'min(32rem, 90vw)',
    background: 'var(--bridle-surface)',
    border: '1px solid var(--bridle-control-border)',
    borderRadius: '4px',
  },
  ...Object.fromEntries(severityStyles),
});

/** Every colour is a CSS variable, so one theme serves light and dark. */
export const appearance: Extension = [theme, syntaxHighlighting(syntaxColours)];
