import { anyRule, HEX, rule } from './pattern.ts';

// ECMA-262's patterns are not a regular language. These are the ones that are valid with no flags, up to a depth of
// groups, with no names and with plainly ordered bounds.

const DEEPEST_GROUP = 4;

/** As in Python, any punctuation may be escaped. */
const ESCAPE = rule`\\([dDsSwWfnrtv -/:-@[-\x60{-~]|c[A-Za-z]|x${HEX}{2}|u${HEX}{4})`;

const escaped = (char: string): string => `\\u{${(char.codePointAt(0) as number).toString(16)}}`;

/** Two of `members`, which rise, with `between` in between. The second does not come before the first. */
function ordered(members: string, between: string, step = 0): string {
  const firsts = [...members].slice(0, members.length - step);
  return anyRule(
    firsts.map(
      (first, at) =>
        rule`${escaped(first)}${between}[${[...members.slice(at + step)].map(escaped).join('')}]`,
    ),
  );
}

const DIGITS = '0123456789';
/** Those that mean something else in a class are left out. */
const PRINTABLE = Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index))
  .join('')
  .replace(/[-\\\]^]/g, '');

/** Two escapes, of which the first has the lower first digit. */
function hexRange(lead: string, rest: string): string {
  const alphabets = ['abcdef', 'ABCDEF'].map((letters) => ordered(DIGITS + letters, `${rest}-${lead}`, 1));
  return rule`${lead}${anyRule(alphabets)}${rest}`;
}

const RANGE = anyRule([
  ordered(PRINTABLE, '-'),
  hexRange(rule`\\x`, HEX),
  hexRange(rule`\\u`, rule`${HEX}{3}`),
  hexRange(rule`\\u0`, rule`${HEX}{2}`),
  hexRange(rule`\\u00`, HEX),
  // From the first letter of an alphabet.
  ...Array.from('ÀàØøΑαАаぁァ一가', (first) => rule`${first}-[${first}-\ud7a3]`),
]);
const MEMBER = rule`[^\\\]-]|${ESCAPE}|\\b|${RANGE}`;
/** A caret after the bracket is read as a member here, which is just as valid. */
const CLASS = rule`\[(\^?-)?${MEMBER}*-?\]`;

const BOUNDS = anyRule([
  rule`\d+,?|\d,[1-9]\d+|\d\d,[1-9]\d{2,}`,
  ordered(DIGITS, ','),
  rule`${ordered(DIGITS, rule`\d,`, 1)}\d`,
  ...Array.from(DIGITS, (tens) => rule`${tens}${ordered(DIGITS, `,${tens}`)}`),
]);
const QUANTIFIER = rule`([*+?]|\{${BOUNDS}\})\??`;
/** A brace that starts no count stands for itself. */
const ATOM = rule`[^\^$\\*+?()[{|]|\{[A-Za-z_,]|${ESCAPE}|\\[1-9A]|${CLASS}`;

function disjunction(depth: number): string {
  const flat = rule`${ATOM}${QUANTIFIER}?|[\^$|]|\\[bB]`;
  if (depth === 0) return rule`${flat}*`;
  const lookaround = rule`\(\?<?[=!]${disjunction(0)}\)`;
  return rule`(${flat}|${lookaround}|\((\?:)?${disjunction(depth - 1)}\)${QUANTIFIER}?)*`;
}

export const REGEX = disjunction(DEEPEST_GROUP);
