import { expect, test } from 'vitest';
import { readGbnf } from '../index.ts';
import { describeAt } from './describe.ts';
import { edited } from './edit.ts';
import { fixesFor } from './fixes.ts';
import { SourceIndex } from './source-index.ts';
import { renameRule } from './rename.ts';

const raw = String.raw;

function renamed(source: string, name: string, newName: string) {
  const change = renameRule(new SourceIndex(source), name, newName);
  return 'edits' in change ? edited(source, change.edits) : change.refusal;
}

test('renaming changes names, and no literal, class, token or comment', () => {
  const source = (name: string) => `root ::= ${name} "x\nx" [x] <x> x-y (${name})* # x\n${name} ::= "x"`;
  expect(renamed(source('x'), 'x', 'item')).toBe(source('item'));
});

test.each([
  ['root ::= a b\na ::= ""\nb ::= ""', 'a', 'b', 'already a rule'],
  ['root ::= a b\na ::= ""', 'a', 'b', 'already used'],
  ['root ::= a b', 'a', 'b', 'already used'],
  ['root ::= a\na ::= ""', 'a', 'two words', 'ASCII letters'],
  ['root ::= a\na ::= ""', 'a', '', 'ASCII letters'],
  ['root ::= ""', 'root', 'start', 'keeps its name'],
  ['root ::= a "a\na ::= "a"', 'a', 'b', 'Close'],
])('in %j, renaming %s to %j is refused', (source, name, newName, cause) => {
  expect(renamed(source, name, newName)).toContain(cause);
});

test.each(
  [
    [
      'rule_undefined',
      'root ::= iten\nitem ::= ""',
      'root ::= item\nitem ::= ""',
      'root ::= iten\nitem ::= ""\niten ::= "iten"\n',
    ],
    ['root_missing', '# top\nstart ::= ""', '# top\nroot ::= start\nstart ::= ""', '# top\nroot ::= ""'],
    ['root_missing', '', 'root ::= "root"\n'],
    ['rule_unused', 'a ::= (\n"x" a?) # why\nroot ::= ""', 'root ::= ""'],
    ['rule_duplicate', 'root ::= "a"\nroot ::= "b"', 'root ::= "b"'],
    ['syntax_unexpected', `root ::= 'a"b'`, raw`root ::= "a\"b"`],
    ['syntax_unexpected', 'root ::= “a”', 'root ::= "a"'],
    ['syntax_unexpected', 'root ::= "a";', 'root ::= "a"'],
    ['syntax_unexpected', 'root ::= "a" // why', 'root ::= "a" # why'],
    ['syntax_unexpected', 'root ::=\u00a0"a"', 'root ::= "a"'],
    ['syntax_define_expected', 'root: "a"', 'root ::= "a"'],
    ['syntax_rule_runs_on', 'root ::= a a ::= ""', 'root ::= a \na ::= ""'],
    ['syntax_item_expected', 'root ::= a |\na ::= ""', 'root ::= a \na ::= ""', 'root ::= a | ""\na ::= ""'],
    ['syntax_unclosed', 'root ::= a "x\na ::= "y"', 'root ::= a "x"\na ::= "y"'],
    [
      'syntax_unclosed',
      'root ::= (a # why\na ::= ""',
      'root ::= (a) # why\na ::= ""',
      'root ::= a # why\na ::= ""',
    ],
    [
      'syntax_unopened',
      'root ::= "a" "b")*',
      'root ::= ("a" "b")*',
      'root ::= "a" ("b")*',
      'root ::= "a" "b"*',
    ],
    ['syntax_unclosed', 'root ::= "my a\na ::= ""', 'root ::= "my" a\na ::= ""', 'root ::= "my a"\na ::= ""'],
    ['syntax_unclosed', raw`root ::= "\"`, raw`root ::= "\""`, raw`root ::= "\\"`],
    ['syntax_unclosed', 'root ::= <think "a" # why', 'root ::= <think> "a" # why'],
    ['syntax_unclosed', 'root ::= "', 'root ::= ""'],
    ['syntax_unclosed', 'root ::= "a\\', raw`root ::= "a\\"`],
    ['syntax_unclosed', 'root ::= "no""', 'root ::= "no"', 'root ::= "no"' + '""'],
    ['syntax_unopened', 'root ::= ""no"', 'root ::= "no"', 'root ::= ""' + '"no"'],
    ['syntax_unclosed', `root ::= "no'`, 'root ::= "no"', `root ::= "no'"`],
    ['syntax_unopened', 'root ::= “no"', 'root ::= "no"', 'root ::= "“no"'],
    ['syntax_unclosed', 'root ::= [a-z)+', 'root ::= [a-z]+', 'root ::= [a-z)]+'],
    ['syntax_unexpected', 'root ::= [a-z]]+', 'root ::= [a-z]+'],
    ['syntax_unclosed', 'root ::= (("a")', 'root ::= (("a"))', 'root ::= ("a")'],
    ['syntax_count', 'root ::= "a"{2 root?', 'root ::= "a"{2} root?'],
    ['syntax_count', 'root ::= "a"1,2}', 'root ::= "a"{1,2}'],
    ['literal_swallows_rule', 'root ::= [a-z+ # why\nb ::= [0-9]', 'root ::= [a-z]+ # why\nb ::= [0-9]'],
    ['class_swallows_class', 'root ::= [a-z+ "-" [0-9]', 'root ::= [a-z]+ "-" [0-9]'],
    ['range_reversed', 'root ::= [a-Z0]', 'root ::= [a-zA-Z0]'],
    ['range_reversed', 'root ::= [a-90]'],
    ['escape_unknown', raw`root ::= "\d+"`, 'root ::= [0-9]+', raw`root ::= "\\d+"`],
    ['escape_unknown', raw`root ::= "v\d{2}\."?`, 'root ::= ("v" [0-9]{2} ".")?', raw`root ::= "v\\d{2}\."?`],
    ['escape_unknown', raw`root ::= "\S"`, raw`root ::= [^ \t\r\n]`, raw`root ::= "\\S"`],
    ['escape_unknown', raw`root ::= "(\d|x)"`],
    ['escape_unknown', raw`root ::= "C:\docs"`, raw`root ::= "C:\\docs"`],
    ['escape_unknown', raw`root ::= [\f]`, raw`root ::= [\x0C]`, raw`root ::= [\\f]`],
    ['escape_unknown', raw`root ::= [\w-.]`, raw`root ::= [a-zA-Z0-9_\-.]`, raw`root ::= [\\w-.]`],
    ['escape_unknown', raw`root ::= [+-\d]`, raw`root ::= [+\-0-9]`, raw`root ::= [+-\\d]`],
    ['escape_unknown', raw`root ::= [\p{L}]`],
    ['syntax_unexpected', raw`root ::= "a" \d+`, 'root ::= "a" [0-9]+'],
    ['syntax_count', 'root ::= "a"{,5}', 'root ::= "a"{0,5}'],
    ['count_reversed', 'root ::= "a"{12,3}', 'root ::= "a"{3,12}'],
    ['range_reversed', 'root ::= [z-a0]', 'root ::= [a-z0]'],
    ['escape_unknown', raw`root ::= [\d.]`, 'root ::= [0-9.]', raw`root ::= [\\d.]`],
    ['escape_unknown', raw`root ::= "\d"+`, 'root ::= [0-9]+', raw`root ::= "\\d"+`],
    ['llama_escape', raw`root ::= "\/"`, 'root ::= "/"'],
    ['llama_escape', raw`root ::= [\^a]`, raw`root ::= [\x5Ea]`],
    ['llama_byte_order_mark', '\ufeffroot ::= ""', 'root ::= ""'],
    ['llama_leading_bar', 'root ::= "a" # why\n  | "b"', 'root ::= "a" | # why\n    "b"'],
    ['llama_underscore', 'root ::= a_b "a_b"\na_b ::= ""', 'root ::= a-b "a_b"\na-b ::= ""'],
    [
      'llama_underscore',
      'root ::= a_ b_\na_ ::= ""\nb_ ::= ""',
      'root ::= a- b_\na- ::= ""\nb_ ::= ""',
      'root ::= a- b-\na- ::= ""\nb- ::= ""',
    ],
    ['llama_underscore', 'root ::= a_b a-b\na_b ::= ""\na-b ::= "x"'],
  ].map(([code, source, ...mended]) => ({ code, source, mended })),
)('$code in $source has its fixes', ({ code, source, mended }) => {
  const fault =
    readGbnf(source, 'root').diagnostics.find((found) => found.code === code) ?? expect.unreachable();
  expect(fixesFor(new SourceIndex(source), fault).map(({ edits }) => edited(source, edits))).toEqual(mended);
  for (const text of mended) expect(readGbnf(text, 'root').root).toBeDefined();
});

test.each([
  ['item', 'Used twice.', 'item ::= "a" |\n  "b"'],
  ['{2,', 'The item before, 2 or more times.'],
  ['+', 'The item before, once or more.'],
  ['[^', 'One character that is not among those listed.'],
  ['u20', 'The character € (U+20AC).'],
  ['n]', 'A line break.'],
  ['!<', 'Any one text token but the token with the id 7.'],
  ['why', undefined],
])('%j is described', (part, text, definition = undefined) => {
  const source = `${raw`root ::= item{2,} item+ [^\n] "\u20AC" !<[7]> # why`}\nitem ::= "a" |\n  "b"\n`;
  const found = describeAt(new SourceIndex(source), source.indexOf(part));
  expect([found?.text, found?.definition]).toEqual([text, definition]);
});
