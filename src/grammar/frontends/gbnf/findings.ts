import { quote, type Finding } from '../../ir/diagnostic.ts';
import type { Span } from '../../ir/expression.ts';
import { LIMITS } from '../../ir/limits.ts';

const HINTS: Record<string, string> = {
  "'": 'Literals take double quotes.',
  '“': 'Literals take straight double quotes.',
  '”': 'Literals take straight double quotes.',
  '/': 'GBNF has no /regex/ syntax, and its comments start with #.',
  ';': 'A rule ends at the end of its line, with no semicolon.',
  '\\': 'A backslash belongs inside a literal or class; the grammar may have been escaped twice.',
  '!': 'Only a token reference such as <think> can follow it.',
  '`': 'Leave out Markdown code fences.',
  ')': 'No group is open.',
  '\u00a0': 'It is a no-break space; use a plain one.',
  '\u0000': 'The file may be UTF-16; save it as UTF-8.',
  '\ufffd': 'The file is not UTF-8; save it as UTF-8.',
};

export const CLASS_SHORTHANDS: Record<string, string> = {
  '\\d': '[0-9]',
  '\\w': '[a-zA-Z0-9_]',
  '\\s': '[ \\t\\r\\n]',
};

function spell(text: string): string {
  const code = text.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  return /^[\p{C}\p{Z}]/u.test(text) ? `character U+${code}` : quote(text);
}

function hintFor(text: string): string {
  return Object.hasOwn(CLASS_SHORTHANDS, text)
    ? `Write \`${CLASS_SHORTHANDS[text]}\`.`
    : (HINTS[text[0]] ?? '');
}

const AS_SCHEMA = 'and give that as a schema.';

/** Other notations, each with the way from it to a constraint. */
export const NOTATIONS = {
  'W3C EBNF':
    'GBNF starts from `root`, writes `#x20` as `"\\x20"` and `\'a\'` as `"a"`, has no `a - b`, and starts a comment with `# `.',
  'ISO EBNF': 'Write `a = b, [c], {d};` as `a ::= b c? d*`, and start from `root`.',
  ABNF: 'Write `a = 1*b / [c] %x20` as `a ::= b+ | c? "\\x20"`, and start from `root`.',
  BNF: 'Write `<a> ::= <b> c` as `a ::= b "c"`, and start from `root`.',
  'an ANTLR grammar': 'Write `a : b \'c\' ;` as `a ::= b "c"`, and start from `root`.',
  'a PEG': 'Write `a <- b / c` as `a ::= b | c`, and start from `root`.',
  'a regex': 'Give it as a regex.',
  'a JSON Schema in YAML': 'Give it as a schema.',
  'a TypeScript type': `Write it as a JSON Schema, ${AS_SCHEMA}`,
  'zod code': `Turn it into a JSON Schema with \`z.toJSONSchema()\`, ${AS_SCHEMA}`,
  'a Python class': `Turn it into a JSON Schema, as pydantic's \`model_json_schema()\` does, ${AS_SCHEMA}`,
};

const ERRORS = {
  source_not_text: (type: string) => `A GBNF grammar is a string, not ${type}.`,
  source_is_json: () => 'This is JSON, not GBNF. If it is a JSON Schema, give it as a schema.',
  source_is_lark: () => 'This is Lark, not GBNF. Give it as a Lark grammar.',
  source_is_foreign: (name: keyof typeof NOTATIONS) => `This is ${name}, not GBNF. ${NOTATIONS[name]}`,
  limit_source: () => `The grammar is longer than the limit of ${LIMITS.sourceLength} characters.`,
  limit_size: () =>
    `The grammar has more than the limit of ${LIMITS.items} names, literals, operators and lines.`,
  limit_rules: () => `The grammar has more than the limit of ${LIMITS.rules} rules.`,
  limit_nesting: () => `Groups and repetitions nest deeper than the limit of ${LIMITS.nesting}.`,
  limit_count: (text: string) => `${quote(text)} is above the count limit of ${LIMITS.count}.`,
  syntax_unexpected: (text: string) => `Unexpected ${spell(text)}. ${hintFor(text)}`.trim(),
  syntax_rule_expected: (text: string) =>
    `Expected a rule such as \`name ::= …\`, found ${quote(text)}. A rule continues on the next line only after \`|\` or inside parentheses.`,
  syntax_define_expected: (name: string) => `Expected \`::=\` after ${quote(name)}, on the same line.`,
  syntax_rule_runs_on: (name: string) => `The rule ${quote(name)} must start on a line of its own.`,
  syntax_item_expected: (text: string) =>
    `Nothing follows ${quote(text)} before the next rule. Write \`""\` for an empty alternative.`,
  syntax_unclosed: (text: string, closer: string) => `${quote(text)} has no closing \`${closer}\`.`,
  syntax_unopened: (text: string, opener: string) => `${quote(text)} has no opening \`${opener}\`.`,
  syntax_parenthesis_expected: (missing: string, written: string) =>
    `A \`${missing}\` seems to be missing here. This rule has a \`${written}\` without one.`,
  syntax_nothing_to_repeat: (text: string) => `${quote(text)} has nothing before it to repeat.`,
  syntax_count: (text: string) => `${quote(text)} is not a count. Write {2}, {2,} or {0,5}.`,
  syntax_token_id: (text: string) => `${quote(text)} is not a token id. Write it as <[123]>.`,
  escape_unknown: (text: string) =>
    `Unknown escape ${quote(text)}. ` +
    (text in CLASS_SHORTHANDS
      ? `Write \`${CLASS_SHORTHANDS[text]}\`.`
      : 'GBNF has \\n, \\r, \\t, \\xHH, \\uHHHH and \\UHHHHHHHH.'),
  escape_digits: (text: string, count: number) => `${quote(text)} needs exactly ${count} hex digits.`,
  count_reversed: (text: string) => `${quote(text)} has its minimum above its maximum.`,
  rule_undefined: (name: string, nearest?: string) =>
    `The rule ${quote(name)} is not defined.${nearest ? ` Did you mean ${quote(nearest)}?` : ''}`,
  root_missing: (root: string, nearest?: string) =>
    `There is no ${quote(root)} rule to start from. ` +
    (nearest ? `Rename ${quote(nearest)}, or add ${quote(`${root} ::= ${nearest}`)}.` : 'Add one.'),
  root_matches_nothing: (name: string) =>
    `${quote(name)} matches nothing: each alternative recurs without end or needs an impossible character.`,
};

const WARNINGS = {
  rule_duplicate: (name: string) => `${quote(name)} is defined again. Only the last definition counts.`,
  rule_unused: (name: string, root: string) => `${quote(name)} is never reached from ${quote(root)}.`,
  rule_never_finishes: (name: string) =>
    `${quote(name)} can never finish, so alternatives that need it match nothing.`,
  alternative_empty: (before: string) =>
    `The alternative between ${quote(before)} and this \`|\` is empty, so the rule also matches the empty text.`,
  range_reversed: (text: string) => `The range ${quote(text)} is reversed and matches nothing.`,
  class_empty: (text: string) => `${quote(text)} matches the empty text, not a character.`,
  literal_not_unicode: (text: string) =>
    `${quote(text)} matches nothing: it holds a surrogate or a value past U+10FFFF. Write a character above U+FFFF as \\UHHHHHHHH.`,
  literal_swallows_rule: (text: string) =>
    `${quote(text)} runs on over what looks like a rule. Its closing quote or bracket may be missing.`,
  class_swallows_class: (text: string) =>
    `${quote(text)} is one class, but looks like two. A \`]\` may be missing; if not, write the \`[\` in it as \`\\[\`.`,
  literal_crlf: () =>
    'This line break is CRLF, so the carriage return is matched too. Write \\n or \\r\\n to say which is meant.',
};

const INFOS = {
  llama_byte_order_mark: () => 'llama.cpp refuses a grammar that starts with a byte-order mark.',
  llama_underscore: (name: string) => `llama.cpp refuses the underscore in ${quote(name)}.`,
  llama_leading_bar: () => 'llama.cpp refuses a line that starts with `|` outside parentheses.',
  llama_escape: (text: string) => `llama.cpp refuses the escape ${quote(text)}.`,
  llama_repeated_empty: (text: string) => `llama.cpp refuses ${quote(text)} after an item that is empty.`,
  llama_count: (text: string) => `llama.cpp refuses ${quote(text)} here: it unrolls to 2000 rules or more.`,
  llama_count_dropped: (text: string) =>
    `llama.cpp would not enforce ${quote(text)}: it drops an upper bound above 2000.`,
  llama_left_recursion: (name: string) => `llama.cpp refuses the left recursion in ${quote(name)}.`,
  llama_endless_empty: () =>
    'llama.cpp refuses an unbounded repetition of an item with an empty alternative.',
};

const MESSAGES = { ...ERRORS, ...WARNINGS, ...INFOS };

export type GbnfFindingCode = keyof typeof MESSAGES;
export const CODES = Object.keys(MESSAGES) as GbnfFindingCode[];

/** What is found in one GBNF source. All the wording is in this file. */
export class Findings {
  readonly all: Finding[] = [];
  readonly #counts = { error: 0, warning: 0, info: 0 };

  add<C extends GbnfFindingCode>(code: C, span: Span, ...details: Parameters<(typeof MESSAGES)[C]>): void {
    const severity = code in ERRORS ? 'error' : code in WARNINGS ? 'warning' : 'info';
    if (++this.#counts[severity] > LIMITS.diagnostics) return;
    const describe = MESSAGES[code] as (...details: unknown[]) => string;
    this.all.push({ severity, code, message: describe(...details), span });
  }
}
