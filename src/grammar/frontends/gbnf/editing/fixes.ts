import { quote, type Diagnostic } from '../../../ir/diagnostic.ts';
import type { Span } from '../../../ir/expression.ts';
import { CLASS_SHORTHANDS, type GbnfFindingCode } from '../findings.ts';
import { nearestName } from '../../nearest-name.ts';
import { insertion } from './edit.ts';
import { translateEscape } from './escape-fixes.ts';
import { replace, type Fix, type Fixer } from './fixer.ts';
import { closeEarlier, supplyOmission } from './omission-fixes.ts';
import type { SourceIndex } from './source-index.ts';
import { renameRule } from './rename.ts';

export type { Fix };

function rename(sourceIndex: SourceIndex, name: string, newName: string): Fix | undefined {
  const change = renameRule(sourceIndex, name, newName);
  return 'edits' in change ? { title: `Rename to ${quote(newName)}`, ...change } : undefined;
}

function addRule({ source }: SourceIndex, name: string): Fix {
  const head = `${/(^|\n)$/.test(source) ? '' : '\n'}${name} ::= `;
  const body = `"${name}"`;
  const from = source.length + head.length;
  return {
    title: `Add the rule ${quote(name)}`,
    edits: [insertion(source.length, `${head}${body}\n`)],
    selection: { from, to: from + body.length },
  };
}

function remove(sourceIndex: SourceIndex, { from, to }: Span, title: string): Fix {
  const [restOfLine] = /^[ \t]*(#.*)?\r?\n?/.exec(sourceIndex.source.slice(to)) as RegExpExecArray;
  const startsLine = from === 0 || sourceIndex.source[from - 1] === '\n';
  return replace({ from, to: startsLine ? to + restOfLine.length : to }, '', title);
}

/** What people write from the habits of other notations. */
function translation(text: string): string | undefined {
  if (/^('.*'|“.*”)$/.test(text)) return `"${text.slice(1, -1).replace(/\\.|"/g, escapeQuote)}"`;
  if (Object.hasOwn(CLASS_SHORTHANDS, text)) return CLASS_SHORTHANDS[text];
  if (text.startsWith('//')) return `#${text.slice(2)}`;
  if (/^\u00a0+$/.test(text)) return ' '.repeat(text.length);
  return /^(;+|\)|\]+|`{3}\w*)$/.test(text) ? '' : undefined;
}

function escapeQuote(text: string): string {
  return text === '"' ? '\\"' : text;
}

function hyphenateAll(sourceIndex: SourceIndex): Fix | undefined {
  const names = [
    ...new Set(sourceIndex.lexemes.filter(({ kind }) => kind === 'name').map(({ text }) => text)),
  ];
  const hyphenate = (name: string): string => name.replaceAll('_', '-');
  const clashes = new Set(names.map(hyphenate)).size < names.length;
  if (clashes || names.filter((name) => name.includes('_')).length < 2) return undefined;
  if (sourceIndex.unfinished) return undefined;
  const mentions = sourceIndex.lexemes.filter(({ kind, text }) => kind === 'name' && text.includes('_'));
  const edits = mentions.map(({ span, text }) => ({ ...span, insert: hyphenate(text) }));
  return { title: 'Use hyphens in every name', edits };
}

const FIXERS: Partial<Record<GbnfFindingCode, Fixer>> = {
  rule_undefined({ sourceIndex, span, text }) {
    const nearest = nearestName(text, [...sourceIndex.definitions.keys()]);
    return [nearest !== undefined && replace(span, nearest), addRule(sourceIndex, text)];
  },
  root_missing({ sourceIndex, span, text }) {
    if (!text) return [addRule(sourceIndex, 'root')];
    const rule = `root ::= ${text}`;
    const edits = [insertion((sourceIndex.rules[0]?.span ?? span).from, `${rule}\n`)];
    return [{ title: `Add ${quote(rule)}`, edits }, rename(sourceIndex, text, 'root')];
  },
  rule_unused({ sourceIndex, text }) {
    const rule = sourceIndex.definitions.get(text);
    if (!rule) return [];
    // Another unreached rule may still name it.
    const isOwn = ({ from }: Span): boolean => rule.span.from <= from && from < rule.span.to;
    const isFree = sourceIndex.mentionsOf(text).every(({ span }) => isOwn(span));
    return [isFree && remove(sourceIndex, rule.span, 'Delete the rule')];
  },
  rule_duplicate({ sourceIndex, span, text }) {
    const earlier = sourceIndex.rules.findLast(
      ({ name }) => name.text === text && name.span.from < span.from,
    );
    return [earlier && remove(sourceIndex, earlier.span, 'Delete the earlier definition')];
  },
  syntax_unexpected({ span, text }) {
    const insert = translation(text);
    if (insert === undefined) return [];
    return [replace(span, insert, insert.trim() ? undefined : insert ? 'Use a plain space' : 'Remove it')];
  },
  syntax_define_expected({ sourceIndex, span }) {
    const [, space, sign] = /^([ \t]*)([:=]+|->)/.exec(sourceIndex.source.slice(span.to)) ?? [];
    if (!sign) return [];
    return [replace({ from: span.to, to: span.to + space.length + sign.length }, ' ::=', 'Write `::=`')];
  },
  syntax_rule_runs_on: ({ span }) => [{ title: 'Start a new line', edits: [insertion(span.from, '\n')] }],
  syntax_item_expected: ({ span, text }) => [
    text === '|' && replace(span, '', 'Remove it'),
    { title: 'Add `""`', edits: [insertion(span.to, ' ""')] },
  ],
  syntax_unclosed: supplyOmission,
  syntax_unopened: supplyOmission,
  syntax_parenthesis_expected: supplyOmission,
  literal_swallows_rule: closeEarlier,
  class_swallows_class: closeEarlier,
  syntax_count({ span, text }) {
    const [, count] = /^\{?(\d+(,\d*)?)\}?$/.exec(text) ?? [];
    if (count) return [replace(span, `{${count}}`)];
    const [, min, max] = /^\{\s*(\d*)\s*(?:,|-|\.\.)\s*(\d+)\s*\}$/.exec(text) ?? [];
    return [max !== undefined && replace(span, `{${min || 0},${max}}`)];
  },
  count_reversed: ({ span, text }) => [replace(span, text.replace(/(\d+)(\s*,\s*)(\d+)/, '$3$2$1'))],
  range_reversed: ({ span, text }) => [
    text === 'a-Z' && replace(span, 'a-zA-Z'),
    /^(\d-\d|[a-z]-[a-z]|[A-Z]-[A-Z])$/.test(text) && replace(span, `${text[2]}-${text[0]}`),
  ],
  escape_unknown: translateEscape,
  // Without its backslash, a caret could negate the class.
  llama_escape: ({ span, text }) => [replace(span, text === '\\^' ? '\\x5E' : text[1])],
  llama_byte_order_mark: ({ span }) => [replace(span, '', 'Remove it')],
  llama_underscore: ({ sourceIndex, text }) => [
    rename(sourceIndex, text, text.replaceAll('_', '-')),
    hyphenateAll(sourceIndex),
  ],
  llama_leading_bar({ sourceIndex, span }) {
    const before = sourceIndex.lexemes.findLast((lexeme) => lexeme.span.to <= span.from);
    const edits = before && [insertion(before.span.to, ' |'), { ...span, insert: ' ' }];
    return [edits && { title: 'Move `|` to the line before', edits }];
  },
};

/** The changes that would mend a fault of the indexed source, the likeliest first. */
export function fixesFor(sourceIndex: SourceIndex, { code, from, to }: Diagnostic): Fix[] {
  const span = { from, to };
  const fixes =
    FIXERS[code as GbnfFindingCode]?.({ sourceIndex, span, text: sourceIndex.textOf(span) }) ?? [];
  return fixes.filter((fix) => typeof fix === 'object');
}
