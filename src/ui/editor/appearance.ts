import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const syntaxColours = HighlightStyle.define([
  { tag: tags.comment, color: 'var(--bridle-muted)' },
  { tag: tags.definition(tags.variableName), fontWeight: '700' },
  { tag: tags.punctuation, color: 'var(--bridle-muted)' },
  { tag: [tags.labelName, tags.typeName], color: 'var(--bridle-syntax-repeat)' },
  { tag: [tags.string, tags.content], color: 'var(--bridle-syntax-literal)' },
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

const selected = { background: 'var(--bridle-selection)', color: 'var(--bridle-text)' };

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
    maxWidth: 'min(512px, 90vw)',
    background: 'var(--bridle-surface)',
    border: '1px solid var(--bridle-control-border)',
    borderRadius: '6px',
    boxShadow: 'var(--bridle-shadow)',
    color: 'var(--bridle-text)',
    overflow: 'hidden',
  },
  '.cm-tooltip-section:not(:first-child)': { borderTop: '1px solid var(--bridle-border)' },
  '.cm-tooltip :is(code, pre)': { font: 'var(--bridle-code-font)', fontSize: '12px' },
  '.cm-tooltip code': {
    padding: '0 3px',
    borderRadius: '3px',
    background: 'color-mix(in srgb, currentColor 9%, transparent)',
  },
  '.cm-description, .cm-diagnostic': { padding: '6px 10px' },
  '.cm-description pre': { margin: '0 0 2px', whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' },
  '.cm-description pre + span': { color: 'var(--bridle-muted)' },
  '.cm-diagnosticText': { display: 'block' },
  '.cm-diagnosticAction': { margin: '4px 6px 0 0', padding: '1px 8px', ...selected },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { font: 'var(--bridle-code-font)', maxWidth: 'none' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { padding: '2px 10px', lineHeight: '1.5' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': selected,
  '.cm-completionMatchedText': { textDecoration: 'none', fontWeight: '700' },
  '.cm-completionDetail': { marginLeft: '12px', fontSize: '12px', fontStyle: 'normal', opacity: '0.8' },
  '.cm-snippetField': { background: 'var(--bridle-selection)' },
  '.cm-openRule': { background: 'var(--bridle-hover)', boxShadow: '0 1px var(--bridle-control-border)' },
  '.cm-activeRule': {
    background: 'var(--bridle-hover)',
    outline: '1.5px solid var(--bridle-accent)',
    borderRadius: '3px',
  },
  ...Object.fromEntries(severityStyles),
});

/** Every colour is a CSS variable, so one theme serves light and dark. */
export const appearance: Extension = [theme, syntaxHighlighting(syntaxColours)];
