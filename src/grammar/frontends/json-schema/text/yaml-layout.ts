import {
  anyOf,
  ANY_CHARACTER,
  ANY_TEXT,
  choice,
  complement,
  intersection,
  literal,
  optional,
  quoted,
  repeat,
  sequence,
} from '../../../ir/build.ts';
import { NOTHING, type Expression } from '../../../ir/expression.ts';
import { quoteText, YAML_QUOTING } from '../../../ir/quoting.ts';
import { BRACKETS, type Collection, type Layout } from './layout.ts';

/** Unquoted, these are not strings: some in YAML 1.2, all in YAML 1.1. */
const RESERVED = ['true', 'false', 'null', 'yes', 'no', 'on', 'off', 'y', 'n'];
const RESERVED_TEXT = choice(
  RESERVED.map((word) => sequence(Array.from(word, (letter) => anyOf(letter + letter.toUpperCase())))),
);

/** A string that starts with a letter is no number or date, and one with no `:` or `#` cannot end early. */
const PLAIN_CHARACTERS = "A-Za-z0-9_.,;/()'@!?+&%-";
const PLAIN_PATTERN = new RegExp(`^[A-Za-z]([ ${PLAIN_CHARACTERS}]*[${PLAIN_CHARACTERS}])?$`);
const PLAIN = intersection([
  sequence([
    anyOf('A-Za-z'),
    optional(sequence([repeat(anyOf(` ${PLAIN_CHARACTERS}`)), anyOf(PLAIN_CHARACTERS)])),
  ]),
  // YAML 1.1 readers take `e5` for a number.
  complement(
    choice([RESERVED_TEXT, sequence([anyOf('eE'), optional(anyOf('+-')), repeat(anyOf('0-9'), 1)])]),
  ),
]);

/** YAML 1.1 takes `1e5` for a string: it wants a point, and a sign on the exponent. */
const EXPONENT_FORM = sequence([
  ANY_TEXT,
  '.',
  repeat(anyOf('0-9'), 1),
  anyOf('eE'),
  anyOf('+-'),
  repeat(anyOf('0-9'), 1),
]);

/** YAML takes a key of up to 1,024 characters without a `?`, and an escaped character takes up to 12. */
const LONGEST_KEY = 1000;
const SHORT_KEY = repeat(ANY_CHARACTER, 0, 80);

function isPlain(text: string): boolean {
  return PLAIN_PATTERN.test(text) && !RESERVED.includes(text.toLowerCase()) && !/^e[+-]?\d+$/i.test(text);
}

function spellString(value: string | Expression): Expression {
  if (typeof value === 'string') return literal(isPlain(value) ? value : quoteText(value, YAML_QUOTING));
  return choice([intersection([value, PLAIN]), quoted(value, YAML_QUOTING)]);
}

/** `lead` comes before a scalar here, and `blockLead` before the first line of a collection. */
function block(indent: string, lead: string, blockLead: string): Layout {
  const inners: Partial<Record<Collection, Layout>> = {};
  const deeper = `${indent}  `;
  return {
    notation: { kind: 'yaml', column: indent.length - lead.length },
    scalar: (text) => sequence([lead, text]),
    exponentForm: EXPONENT_FORM,
    string: (value) => sequence([lead, spellString(value)]),
    key(name) {
      if (typeof name !== 'string') return sequence([spellString(intersection([name, SHORT_KEY])), ':']);
      const isLong = quoteText(name, YAML_QUOTING).length > LONGEST_KEY;
      return isLong
        ? sequence(['? ', spellString(name), `\n${indent}:`])
        : sequence([spellString(name), ':']);
    },
    bullet: literal('-'),
    separator: literal(`\n${indent}`),
    collection: (kind, members, mayBeEmpty) =>
      choice([sequence([blockLead, members]), mayBeEmpty ? lead + BRACKETS[kind] : NOTHING]),
    inner: (kind) => (inners[kind] ??= block(deeper, ' ', kind === 'object' ? `\n${deeper}` : ' ')),
  };
}

export function yamlLayout(): Layout {
  return block('', '', '');
}
