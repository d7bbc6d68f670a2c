import { anyRule, HEX, rule } from './pattern.ts';

// ECMA-262's patterns are not a regular language. These are the ones that are valid with and without
// the `u` flag, up to a depth of groups, with no names or backreferences and with plainly ordered bounds.

const DEEPEST_GROUP = 4;

const ESCAPE = rule`\\([dDsSwWfnrtv^$\\.*+?()[\]{}|/]|c[A-Za-z]|x${HEX}{2}|u${HEX}{4})`;

/** Two of `members`, of which the second does not come before the first. */
function ordered(members: string, separator: string): string {
  return anyRule(Array.from(members, (first) => rule`${first}${separator}[${first}-${members.slice(-1)}]`));
}

const DIGITS = '0123456789';
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
const RANGE = anyRule([DIGITS, LETTERS, LETTERS.toUpperCase()].map((members) => ordered(members, '-')));
const MEMBER = rule`[^\\\]-]|${ESCAPE}|\\[b-]|${RANGE}`;
/** A caret after the bracket is read as a member here, which is just as valid. */
const CLASS = rule`\[(\^?-)?${MEMBER}*-?\]`;

const BOUNDS = rule`\d+,?|${ordered(DIGITS, ',')}|\d,[1-9]\d+|\d\d,[1-9]\d{2,}`;
const QUANTIFIER = rule`([*+?]|\{${BOUNDS}\})\??`;
const ATOM = rule`[^\^$\\*+?()[\]{}|]|${ESCAPE}|${CLASS}`;

function disjunction(depth: number): string {
  const flat = rule`${ATOM}${QUANTIFIER}?|[\^$|]|\\[bB]`;
  if (depth === 0) return rule`${flat}*`;
  const lookaround = rule`\(\?<?[=!]${disjunction(0)}\)`;
  return rule`(${flat}|${lookaround}|\((\?:)?${disjunction(depth - 1)}\)${QUANTIFIER}?)*`;
}

export const REGEX = disjunction(DEEPEST_GROUP);
