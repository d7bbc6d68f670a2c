import type { Kind } from '../constraint.ts';

export type Entry = readonly [form: string, meaning: string];

const raw = String.raw;

const GBNF: Entry[] = [
  [
    'root ::= "yes" | "no"',
    'A rule. The whole output matches `root`. Names hold letters, digits and hyphens',
  ],
  ['"text"', 'A literal: exactly this text. `""` is the empty text'],
  ['[a-z0-9]', 'A class: one character among these'],
  [raw`[^"\n]`, 'A negated class: one character that is not among these'],
  ['.', 'Any one character, a line break too'],
  ['a b', 'Sequence: one after the other, with no space between. Write `" "` for a space'],
  ['a | b', 'Choice: either alternative, in any order'],
  ['(a | b) c', 'A group. A rule may go on over lines inside parentheses, or after `|`'],
  ['a?', 'Optional: once or not at all'],
  ['a*  a+', 'Repeat any number of times, or at least once. A model may never stop, so prefer a count'],
  ['a{3}  a{2,}  a{1,5}', 'Repeat a count: exactly, at least, or from one to the other'],
  ['item (", " item)*', 'A list with a separator'],
  [
    raw`\n \r \t \" \\ \]`,
    'Escapes, in literals and classes: newline, return, tab, quote, backslash, bracket',
  ],
  [raw`\xE9 \u20AC \U0001F434`, 'A Unicode character by its code, with 2, 4 or 8 hex digits'],
  ['<think>  <[128010]>', 'One whole token, by its spelling or its id'],
  ['!<think>', 'Any one text token but that one'],
  ['sum ::= sum "+" n | n', 'Recursion, on the left too. As GBNF rewrites it for llama.cpp'],
  ['# note', 'A comment, to the end of the line'],
];

const SCHEMA: Entry[] = [
  ['"type": "string"', 'Or `integer`, `number`, `boolean`, `null`, `array`, `object`, or a list of them'],
  ['"properties": {"a": {…}}', 'The keys of an object. The answer has them in this order, and no others'],
  ['"required": ["a"]', 'Keys that must be there. The rest are optional'],
  [
    '"additionalProperties": {…}',
    'Allows other keys, with such values. `patternProperties` picks them by regex',
  ],
  ['"enum": ["a", "b"]', 'A choice of values. `const` is one value'],
  [
    '"minLength", "maxLength"',
    'The length of a string, in characters. A limit keeps a model from running on',
  ],
  ['"pattern": "^[A-Z]+$"', 'A regex for a string. Without `^` and `$` it may match anywhere'],
  [
    '"format": "date"',
    'Or `time`, `date-time`, `duration`, `email`, `hostname`, `uri`, `uuid`, `ipv4`, `ipv6`…',
  ],
  [
    '"minimum", "maximum"',
    'The range of a number. Also `exclusiveMinimum`, `exclusiveMaximum`, `multipleOf`',
  ],
  ['"items": {…}', 'Each item of an array or list. `prefixItems` gives the first ones, as in a tuple'],
  ['"minItems", "maxItems"', 'The length of an array'],
  ['"uniqueItems": true', 'No item twice, however it is spelt'],
  [
    '"anyOf", "oneOf", "allOf"',
    'At least one, exactly one, or all of some schemas. Also `not` and `if`/`then`/`else`',
  ],
  ['"$ref": "#/$defs/node"', 'Reuses a schema, recursion included. Nothing is fetched'],
  ['"description": "…"', 'Constrains nothing, but the model reads it'],
  ['type: object', 'A text that does not start with `{` or `[` is YAML, with comments, anchors and aliases'],
];

const REGEX: Entry[] = [
  [raw`abc  \.  \\`, 'Literal text. A backslash escapes punctuation'],
  ['[a-z]  [^,]', 'A class: one character among these, or not among them'],
  ['.', 'Any one character but a line break'],
  [raw`\d  \w  \s`, raw`A digit, an ASCII word character, white space. \D, \W and \S are the opposites`],
  [raw`\p{L}  \p{Script=Greek}`, 'A character with a Unicode property, such as any letter'],
  ['a|b', 'Choice: either alternative'],
  ['(ab)  (?:ab)', 'A group'],
  ['a?  a*  a+', 'Optional; repeat any number of times; at least once'],
  ['a{3}  a{2,}  a{1,5}', 'Repeat a count: exactly, at least, or from one to the other'],
  ['(?=…)  (?!…)', 'Lookahead: what follows does, or does not, match'],
  ['(?<=…)  (?<!…)', 'Lookbehind: what came before does, or does not, match'],
  [raw`^  $  \b`, 'Start, end and word boundary. The whole answer must match anyway'],
  ['(?i)  (?s)  (?m)', 'Flags, first of all: ignore case; `.` takes line breaks; `^` and `$` for each line'],
  [raw`\1  \k<name>`, 'A backreference cannot be enforced, and is refused'],
];

const LARK: Entry[] = [
  ['start: item+', 'A rule, named in lower case. The answer matches `start`'],
  ['NAME: /[a-z]+/', 'A terminal, named in upper case. It takes all the text that it can, and cannot recur'],
  ['"text"  "text"i', 'A string, with JSON’s escapes. `i` ignores case'],
  ['/[a-z]+/i  "a".."z"', 'A regex in Rust’s dialect, with no lookarounds; a range of characters'],
  ['a | b  (a b)', 'Choice, and a group. A rule goes on in a line that starts with `|`'],
  ['a?  [a]  a*  a+', 'Optional, in two spellings; repeat any number of times; at least once'],
  ['a~3  a~1..5  a{2,}', 'Repeat a count: exactly, from one to the other, or at least'],
  ['A & B  ~A', 'In a terminal: text that fits both; text that does not fit'],
  ['%import common.INT', 'A ready terminal, such as `NUMBER`, `WORD`, `CNAME`, `ESCAPED_STRING` or `WS`'],
  ['%ignore " "', 'Text that may come between terminals, but not before the first'],
  ['head[lazy]: /.*;/', 'Ends at its first match. `[suffix=";"]` adds the ending itself'],
  ['%json {"type": "object"}', 'A JSON value that fits a schema'],
  ['<think>  <[128010]>', 'One whole token, by its spelling or its id'],
  ['// …  # …', 'A comment, to the end of the line'],
];

const TOOLS: Entry[] = [
  ['[{"type": "function", "function": {…}}]', 'The list of tools, in OpenAI’s shape, as JSON or YAML'],
  ['"name": "get_weather"', 'In `function`. Letters, digits and `_ - . : /`, different for each tool'],
  ['"description": "…"', 'In `function`. Tells the model when to call it'],
  [
    '"parameters": {"type": "object", …}',
    'In `function`. A schema of the arguments, of which optional ones may come in any order',
  ],
  ['{"name": "f", "arguments": {…}}', 'A call in the `json` format, which tests use unless you pick another'],
];

const ENTRIES: Record<Kind, Entry[]> = {
  gbnf: GBNF,
  schema: SCHEMA,
  regex: REGEX,
  lark: LARK,
  tools: [...TOOLS, ...SCHEMA],
};

/** The entries that hold every word of the query. */
export function search(kind: Kind, query: string): Entry[] {
  const words = query.toLowerCase().split(/\s+/);
  return ENTRIES[kind].filter((entry) => words.every((word) => entry.join(' ').toLowerCase().includes(word)));
}
