import { quote } from '../../ir/diagnostic.ts';
import type { Span } from '../../ir/expression.ts';
import { LIMITS } from '../../ir/limits.ts';
import { findingsOf } from '../catalogue.ts';

/** What Lark or llguidance has and we cannot match, each with the reason or the way round it. */
const UNSUPPORTED = {
  priority: 'llguidance has no priorities either. The longest match wins.',
  template: 'llguidance has no templates either. Write each use out as a rule.',
  directive: 'Only %import, %ignore, %json and %llguidance are read.',
  parameter: 'Parametric rules would need a rule for each value. Write the cases out.',
  grammar: 'A request has one grammar. Write the rules into this one, or use %json.',
  stop: 'It takes back text that the model has written. Use `suffix=`, which keeps the text.',
  sampling: 'It is no constraint on text. Give it in the request, or bound the text with a count.',
  tokens: 'Name tokens as <name>, <[12]> or <[12-20,31]>, with at most 1000 ids.',
  bytes: 'The output is always UTF-8 text.',
  option: 'Only "whitespace_flexible" and the separators ", " and ": " are read from "x-guidance".',
  ignoreWithJson: 'llguidance changes what it ignores around %json. Write the spaces into the rules.',
  ignoreOnce: 'With "ignore_once", no terminal may start as the ignored text does.',
  ignoreAfterEmpty:
    'A terminal that matches the empty text lets llguidance ignore text where it otherwise would not. Write `/a*/` as `/a+/?`.',
  emptyLazy: 'A lazy terminal ends as soon as it matches, so it must not match the empty text.',
  jsonAfterJson: 'llguidance allows its own white space between two %json. Put a separator between them.',
};

const SEPARATE = 'Put a separator such as " " between them in the rules, or join them in one terminal.';

const ERRORS = {
  source_not_text: (type: string) => `A Lark grammar is a string, not ${type}.`,
  source_is_gbnf: () =>
    'This is GBNF, not Lark. Give it as a GBNF grammar, or write `root ::= a` as `start: a`.',
  source_is_json: () => 'This is JSON, not Lark. If it is a JSON Schema, give it as a schema.',
  limit_source: () => `The grammar is longer than the limit of ${LIMITS.items} characters.`,
  limit_nesting: () => `Groups nest deeper than the limit of ${LIMITS.nesting}.`,
  limit_count: (text: string) => `${quote(text)} is above the count limit of ${LIMITS.count}.`,
  limit_lexer: () =>
    `Working out where each terminal ends takes more than the limit of ${LIMITS.work} steps. Lower the counts in terminals, or join terminals that overlap.`,
  syntax_unexpected: (text: string, wanted: string) =>
    `Expected ${wanted}, found ${/^[\r\n]|^$/.test(text) ? 'the end of the line' : quote(text)}.`,
  syntax_name: (name: string) =>
    `${quote(name)} mixes cases. A rule's name is in lower case, and a terminal's in upper case.`,
  syntax_string: (text: string) =>
    `${quote(text)} is not a string. Write it on one line, in double quotes, with JSON's escapes or \\xHH.`,
  syntax_range: (text: string) => `${quote(text)} is not a range. Write it as "a".."z".`,
  syntax_json: (directive: string) => `${quote(directive)} must be followed by valid JSON.`,
  syntax_anchor: (text: string) => `${quote(text)} has \`^\` or \`$\` elsewhere than at its ends.`,
  count_reversed: (text: string) => `${quote(text)} has its minimum above its maximum.`,
  rule_undefined: (name: string, nearest?: string) =>
    `${quote(name)} is not defined.${nearest ? ` Did you mean ${quote(nearest)}?` : ''}`,
  rule_duplicate: (name: string) => `${quote(name)} is defined twice.`,
  import_unknown: (path: string, names: string[]) =>
    `${quote(path)} cannot be imported. \`common\` has ${names.join(', ')}.`,
  root_missing: () => 'There is no `start` rule. Add one.',
  root_matches_nothing: () =>
    '`start` matches nothing: each alternative recurs without end, or needs a terminal that cannot be read.',
  terminal_recursive: (name: string) =>
    `The terminal ${quote(name)} refers to itself. Only rules, whose names are in lower case, may do that.`,
  terminal_not_regular: (text: string) =>
    `${quote(text)} cannot be part of a terminal, which holds only strings, regexes and other terminals.`,
  terminal_needed: () => '`&` works only in a terminal, whose name is in upper case.',
  lark_unsupported: (text: string, what: keyof typeof UNSUPPORTED) =>
    `${quote(text)} is not supported. ${UNSUPPORTED[what]}`,
  lark_overlap: (text: string, rival: string) =>
    rival === '%ignore'
      ? 'The grammar is too ambiguous to tell where llguidance allows ignored text. Write the spaces into the rules.'
      : `${quote(text)} overlaps ${quote(rival)}, and which of them llguidance's lexer reads here depends on more than Bridle can work out. ${SEPARATE}`,
};

const WARNINGS = {
  rule_unused: (name: string) => `${quote(name)} is never reached from \`start\`.`,
  terminal_hidden: (text: string, rival: string) =>
    `${quote(text)} can never be read here: the lexer takes its text, or its first byte, for ${quote(rival)}. A terminal takes all that it can, unless it is \`[lazy]\`.`,
};

const INFOS = {
  llguidance_comment: () => 'llguidance refuses a comment on a line of its own before `|`.',
};

const MESSAGES = { ...ERRORS, ...WARNINGS, ...INFOS };

export type LarkFindingCode = keyof typeof MESSAGES;
export type Unsupported = keyof typeof UNSUPPORTED;
export const CODES = Object.keys(MESSAGES) as LarkFindingCode[];
export const NOWHERE: Span = { from: 0, to: 0 };

/** All the wording about Lark is in this file. */
export const finding = findingsOf(MESSAGES, ERRORS, WARNINGS);
