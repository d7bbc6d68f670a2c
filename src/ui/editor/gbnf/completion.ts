import {
  clearSnippet,
  insertCompletionText,
  snippetCompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from '@codemirror/autocomplete';
import type { SourceIndex } from '../../../grammar/frontends/gbnf/editing/source-index.ts';
import { LONGEST_UNASKED, sourceIndexOf } from './source-index-of.ts';

const LONGEST_DETAIL = 48;

/** Whole rules, offered where a rule can start and where one is named that does not exist. */
const RULES = {
  ws: String.raw`[ \t\n]{0,20}`,
  integer: '"-"? ("0" | [1-9] [0-9]{0,14})',
  number: '"-"? ("0" | [1-9] [0-9]{0,14}) ("." [0-9]{1,15})?',
  string: String.raw`"\"" ([^"\\\x00-\x1F] | "\\" ["\\/bfnrt])* "\""`,
  boolean: '"true" | "false"',
  word: '[a-zA-Z]{1,20}',
  line: String.raw`[^\n]+ "\n"`,
  date: '[0-9]{4} "-" ("0" [1-9] | "1" [0-2]) "-" ("0" [1-9] | [12] [0-9] | "3" [01])',
};

const PATTERNS = [
  ['list', '${item} (", " ${item})*${}', 'items with commas between'],
  ['choice', '("${yes}" | "${no}")', 'one of some texts'],
  ['optional', '(${item})?', 'once or not at all'],
].map(([label, template, detail]) => snippetCompletion(template, { label, detail, boost: -2 }));

function inCommentOrText(sourceIndex: SourceIndex, at: number): boolean {
  const lexeme = sourceIndex.lexemes.findLast(({ span }) => span.from < at);
  if (lexeme && lexeme.kind !== 'name' && at < lexeme.span.to) return true;
  const isOpen = lexeme?.kind === 'unclosed' || lexeme?.omission?.side === 'closer';
  if (isOpen && at === lexeme.span.to) return true;
  return /#.*$/.test(sourceIndex.source.slice(lexeme?.span.to ?? 0, at));
}

function definitionsToWrite(sourceIndex: SourceIndex, typed: string): Completion[] {
  const used = sourceIndex.lexemes.filter(({ kind }) => kind === 'name').map(({ text }) => text);
  const isMissing = (name: string): boolean =>
    !sourceIndex.definitions.has(name) && (name !== typed || sourceIndex.mentionsOf(name).length > 1);
  const missing = [...new Set(['root', ...used])].filter(isMissing);
  const ready = Object.entries(RULES).filter(([name]) => !sourceIndex.definitions.has(name));
  return [
    ...missing.map((label) => ({ label, apply: `${label} ::= `, detail: 'not yet defined', boost: 1 })),
    ...ready.map(([label, body]) => ({ label, apply: `${label} ::= ${body}`, detail: `::= ${body}` })),
  ];
}

function itemsToWrite(sourceIndex: SourceIndex): Completion[] {
  const { source, definitions } = sourceIndex;
  const names = Array.from(definitions, ([label, { name, span }]): Completion => {
    const body = source.slice(name.span.to, Math.min(span.to, name.span.to + 4 * LONGEST_DETAIL));
    return { label, detail: body.replace(/\s+/g, ' ').trim().slice(0, LONGEST_DETAIL).toWellFormed() };
  });
  const ready = Object.entries(RULES)
    .filter(([name]) => !definitions.has(name))
    .map(([label, body]): Completion => ({
      label,
      detail: 'adds this rule too',
      boost: -1,
      apply(view, _completion, from, to) {
        const { doc } = view.state;
        const rule = `${doc.line(doc.lines).length > 0 ? '\n' : ''}${label} ::= ${body}\n`;
        const named = view.state.update(insertCompletionText(view.state, label, from, to));
        const changes = named.changes.compose(
          named.state.changes({ from: named.newDoc.length, insert: rule }),
        );
        view.dispatch({ changes, selection: named.newSelection.asSingle() });
        // A pattern's last place may be the end of the text, and would now hold the new rule.
        clearSnippet(view);
      },
    }));
  return [...names, ...ready, ...PATTERNS];
}

export function completeGbnf(context: CompletionContext): CompletionResult | null {
  const { state, pos, explicit } = context;
  const word = context.matchBefore(/[\w-]+/);
  if (!explicit && (!word || state.doc.length > LONGEST_UNASKED)) return null;
  const sourceIndex = sourceIndexOf(state);
  if (inCommentOrText(sourceIndex, pos)) return null;
  if (!explicit && word && sourceIndex.definitions.has(word.text)) return null;
  const from = word?.from ?? pos;
  const line = state.doc.lineAt(pos);
  // The name of a rule that is already there is being edited.
  if (/^[\w-]*\s*::=/.test(state.sliceDoc(pos, line.to))) return null;
  const before = sourceIndex.lexemes.findLast(({ span }) => span.to <= from);
  const startsRule = from === line.from && !['bar', 'define', 'open'].includes(before?.kind ?? '');
  const options = startsRule ? definitionsToWrite(sourceIndex, word?.text ?? '') : itemsToWrite(sourceIndex);
  return { from, options };
}
