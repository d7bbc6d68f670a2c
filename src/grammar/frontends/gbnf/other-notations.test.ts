import { expect, test } from 'vitest';
import { checkGbnf } from '../../index.ts';

const errorsIn = (source: string) => checkGbnf(source).filter(({ severity }) => severity === 'error');

test.each([
  ['W3C EBNF', 'root ::= "a" #x20 "b"'],
  ['W3C EBNF', 'root ::= "a" s\ns ::= #x20 | #x9 | #xD'],
  ['W3C EBNF', 'root ::= word #xA word\nword ::= [a-z]+'],
  ['W3C EBNF', 'root ::=\n#x41 | "b"'],
  ['W3C EBNF', 'root ::= [#x20-#x7E]+'],
  ['W3C EBNF', 'root ::= [^#x9#xA]'],
  ['W3C EBNF', 'root ::= char - "a"\nchar ::= [a-z]'],
  ['W3C EBNF', "Sum ::= Term ('+' Term)*\nTerm ::= [0-9]+ | '(' Sum ')'"],
  ['W3C EBNF', "/* A list */\nroot ::= 'a' (',' 'a')*"],
  ['W3C EBNF', '[1] document ::= prolog element\n[2] prolog ::= "x"'],
  ['ISO EBNF', 'digit = "0" | "1" ;\nnumber = digit, { digit } ;'],
  ['ABNF', 'date = 4DIGIT "-" 2DIGIT ; a month\n'],
  ['ABNF', 'root = "yes" / "no"'],
  ['ABNF', 'name = 1*letter\nletter = %x61-7A'],
  ['ABNF', 'greeting = "hello" name\nname = "x"'],
  ['BNF', '<sum> ::= <digit> | <sum> "+" <digit>\n<digit> ::= 0 | 1'],
  ['BNF', '<root> ::= "x"'],
  ['Lark', 'start: WORD+\nWORD: /[a-z]+/'],
  ['Lark', '// sums\n?sum: NUMBER "+" NUMBER\n%import common.NUMBER'],
  ['Lark', '%llguidance {}\nstart: "::="'],
  ['JSON', '```json\n{"type": "string"}\n```'],
  ['a JSON Schema in YAML', 'type: object\nproperties:\n  a:\n    type: string'],
  ['a TypeScript type', 'export interface Person {\n  name: string;\n}'],
  ['a TypeScript type', "type Mood = 'good' | 'bad';"],
  ['a TypeScript type', '{ name: string; age?: number }'],
  ['zod code', 'const Person = z.object({\n  name: z.string(),\n});'],
  ['zod code', "import * as z from 'zod';\ntype A = z.infer<typeof a>;"],
  ['a Python class', 'class Person(BaseModel):\n    name: str'],
  ['an ANTLR grammar', "grammar Sum;\nsum : INT '+' INT ;"],
  ['a PEG', 'Sum <- Digit ("+" Digit)*'],
  ['a regex', '^[a-z]+$'],
])('%s is named in one error: %j', (name, source) => {
  for (const saved of [source, `\ufeff${source.replaceAll('\n', '\r\n')}\r\n`]) {
    expect(checkGbnf(saved).map(({ message }) => message.split(', not GBNF')[0])).toEqual([
      `This is ${name}`,
    ]);
  }
});

test.each([
  'root ::= "a" # x20 "b"',
  'root ::= " " #x20 is a space',
  'root ::= "eax" #x86 registers',
  '#x86\nroot ::= "eax"\n#x64\n',
  'root ::= "a" #xyz',
  'root ::= "&#x20;" [#x0-9a-f] # or #x20',
  '# start: z.string() - <a> ::= b\nroot ::= "type A = z.object(" [ - ~]',
])('GBNF stays sound: %j', (source) => {
  expect(errorsIn(source)).toEqual([]);
});

test.each([
  'root = "a"',
  'root: word\nword: "a"',
  "root ::= 'a'",
  'root ::= x\nx: "a"',
  'root ::= "a" "b - c',
])('a slip in GBNF is no other notation: %j', (source) => {
  expect(errorsIn(source)[0].code).toMatch(/^syntax_/);
});
