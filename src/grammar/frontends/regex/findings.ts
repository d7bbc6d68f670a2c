import { quote, type Finding } from '../../ir/diagnostic.ts';
import { LIMITS } from '../../ir/limits.ts';
import { findingsOf } from '../catalogue.ts';

/** What the dialects do not agree on, or no automaton can enforce. Each reads on from the text. */
const CONSTRUCTS = {
  leadingBracket:
    'is a whole class in JavaScript, but opens one that holds `]` in Python and Rust. Write `\\]` for the bracket, or `[\\s\\S]` for any character.',
  posixClass:
    'is a POSIX class in Rust, but plain characters in Python. Write its ranges out, as in `[A-Za-z]`.',
  innerClass:
    'is a nested class in Rust, but plain characters in Python. Write one flat class, or `\\[` for the bracket.',
  setOperator:
    'is an operation on sets in Rust, but not in Python or JavaScript. Write the class out, or escape the characters.',
  wordEdge: "is a word's edge in Rust, but plain text in Python. Write `\\b`, or leave the backslash out.",
  spacedCount: 'is a count in Rust, but plain text in Python. Leave the spaces out, or escape the brace.',
  verboseClass: 'in a class is skipped by Rust under `(?x)`, but not by Python. Put a backslash before it.',
  escape: 'is not an escape that JavaScript, Python or Rust reads here. Write the characters out.',
  characterName: "is Python's name of a character. Write the character, or its `\\u{…}`.",
  possessive: 'is a possessive quantifier, which is not supported. Leave the last `+` out.',
  atomic: 'opens an atomic group, which is not supported. Write `(?:`.',
  condition: 'opens a conditional group, which is not supported. Write the cases as alternatives.',
  recursion: 'is recursion, which a regex here cannot have. Write a grammar.',
};

export type Construct = keyof typeof CONSTRUCTS;

const ERRORS = {
  regex_dialect: (text: string, construct: Construct) => `${quote(text)} ${CONSTRUCTS[construct]}`,
  regex_not_text: (type: string) => `A regex is a string or a RegExp, not ${type}.`,
  regex_syntax: (text: string, reason: string) => `${quote(text)} is not a valid regex. ${reason}.`,
  regex_flag: (flag: string) =>
    `The ${quote(flag)} flag is not supported.${flag === 'v' ? ' Use the `u` flag.' : flag === 'x' ? ' It works only at the very start, as `(?x)`.' : ''}`,
  regex_backreference: (text: string) =>
    `The backreference ${quote(text)} cannot be enforced: an automaton does not remember what a group matched.`,
  regex_property: (text: string) =>
    `${quote(text)} is not a Unicode property that this JavaScript engine knows. Write one as \\p{L} or \\p{Script=Greek}.`,
  regex_matches_nothing: (text: string) => `${quote(text)} matches no text at all.`,
  limit_source: () => `The regex is longer than the limit of ${LIMITS.sourceLength} characters.`,
  limit_size: () => `The regex has more than the limit of ${LIMITS.items} characters.`,
  limit_nesting: () => `Groups and repetitions nest deeper than the limit of ${LIMITS.nesting}.`,
  limit_count: (text: string) => `${quote(text)} is above the count limit of ${LIMITS.count}.`,
  limit_ranges: () => `The classes of the regex hold more than the limit of ${LIMITS.work} character ranges.`,
  limit_automaton: (text: string, limit: string) =>
    `The lookarounds, word boundaries or line anchors in ${quote(text)} need an automaton beyond the limit of ${limit}. Lower its counts, or use only lookaheads outside repetitions.`,
};

const WARNINGS = {
  regex_two_readings: (text: string, construct: Construct) =>
    `The pattern is read as JavaScript reads it. ${quote(text)} ${CONSTRUCTS[construct]}`,
  regex_foreign_syntax: (text: string) =>
    `${quote(text)} has a meaning in other regex dialects, but in ECMAScript it stands for plain characters.`,
};

const INFOS = {
  regex_astral_narrowed: (text: string) =>
    `Without the \`u\` flag, ${quote(text)} matches half of a character above U+FFFF, such as an emoji, so none is allowed there.`,
};

const MESSAGES = { ...ERRORS, ...WARNINGS, ...INFOS };

export type RegexFindingCode = keyof typeof MESSAGES;
export const CODES = Object.keys(MESSAGES) as RegexFindingCode[];

/** All the wording about regexes is in this file. */
export const finding = findingsOf(MESSAGES, ERRORS, WARNINGS);

/** Carries an error after which reading cannot go on up to `readRegex`. */
export class Refusal extends Error {
  readonly finding: Finding;

  constructor(cause: Finding) {
    super(cause.message);
    this.finding = cause;
  }
}
