const raw = String.raw;

const SQL = `start: "SELECT" NAME ("WHERE" cond)? ("ORDER" "BY" NAME)?
cond: cond "AND" cond | cond "OR" cond | "(" cond ")" | sum "=" sum
sum: sum "+" sum | NAME | INT | "(" sum ")"
%import common.CNAME -> NAME
%import common (INT, WS)
%ignore WS`;

/** llguidance 1.9.1 gives each of these verdicts. */
export const CASES: [about: string, source: string, accepted: string[], rejected: string[]][] = [
  ['rules recur', '?start: "(" start ")" -> nest\n  | [a] "!"\n!a: "x"', ['((x!))', '!'], ['(x!']],
  ['counts bound', 'start: "a"~2 "b"~1..2 "c"{,2} "d"{2,}', ['aabdd', 'aabbccddd'], ['abdd', 'aabcccdd']],
  ['strings decode', raw`start: "é\x41\n" "ok"i "0".."3"`, ['éA\nOk2'], ['éa\nok2', 'éA\nok4']],
  ['regexes are Unicode', raw`start: /\d\w\s./`, ['٣é\u0085\r'], ['1a \n', '1a\ufeffx']],
  [
    "classes are Rust's",
    raw`start: /^[a-z&&[^aeiou]][[:digit:]--5][]a]\p{Han}(?i)k$/`,
    ['b4]山K'],
    ['a4]山k', 'b5a山k'],
  ],
  ['terminals combine', 'start: A\nA: B+ & ~/.*bb.*/\nB: "a" | "b"', ['abab'], ['abba', '']],
  [
    'imports are read',
    'start: SIGNED_NUMBER S C_COMMENT\n%import common (SIGNED_NUMBER, C_COMMENT)\n%import common.ESCAPED_STRING -> S',
    [raw`-1.e3"a\""/* * **/`, '.5""/**/'],
    ['1e""/**/', '1""/*/'],
  ],
  ['a terminal is greedy', 'start: /[a-z]+/ ("s" | "1")?', ['cats', 'cat1'], ['1']],
  ['the lexer never backs up', 'start: ("a" | "abc") "b" "d"', ['abcbd'], ['abd']],
  ['only offered terminals compete', 'start: "if" /[a-z]+/ | "1" "iffy"', ['iffy', '1iffy'], ['if']],
  ['a name takes a keyword', 'start: (/[a-z]+/ | "1") "in" "1"\n%ignore " "', ['a in1', '1in 1'], ['ain1']],
  [
    'ignored text needs a terminal on both sides',
    'start: "a" "b"?\n%ignore " "',
    ['a  b', 'a '],
    [' a', 'a b '],
  ],
  ['ignored text wins', 'start: "a" ("-" | "b") "c"\n%ignore "-"', ['a-b-c'], ['a-c']],
  ['a comment takes its line', 'start: "a"+\n%ignore /#.*/\n%ignore "\\n"', ['a#b\na', 'a#'], ['a#\nb']],
  [
    'options move ignored text',
    '%llguidance {"allow_initial_skip": true, "ignore_once": true}\nstart: "a" "b"\n%ignore / {1,2}/',
    [' a  b'],
    ['a   b'],
  ],
  ['an empty terminal is optional', 'start: "+" /a*/ "b"', ['+b', '+aab'], ['+a']],
  ['counted rounds stay apart', 'start: (/a+/ | "b")~3..30', ['aba', 'bbb'], ['aab', 'aaa']],
  ['lazy ends first', 'start: head "!"\nhead[lazy]: /.*;;/', ['a;b;;!'], ['a;;;;!']],
  [
    'lazy cuts its rivals short',
    'start: (call /[0-9]/)* /.*/\ncall[capture, suffix="<f>"]: /.*/',
    ['a<f>1b', 'a<f'],
    ['a<f>b'],
  ],
  [
    'JSON keeps its order of keys',
    'start: /[^{].*/ | %json {"type": "object", "properties": {"a": {"const": "}"}, "b": {"type": "null"}}} "."',
    ['text', '{"a": "}","b":null}.'],
    ['{"b":null,"a":"}"}.', '{} .'],
  ],
  [
    'a keyword that is also a name follows both parses',
    'start: a ("and" a)*\na: "not" a | /[a-z]+/\n%ignore " "',
    ['x andy', 'not and y', 'x and not'],
    ['not andy z', 'xand y'],
  ],
  [
    '"ORDER" competes with "OR" only outside parentheses',
    SQL,
    ['SELECT a WHERE ((a)=1 ORDER=2) ORDER BY a', 'SELECTa WHERE a=1ORb=2 '],
    ['SELECT a WHERE a=1 ORDER=2', 'SELECT aWHERE a=1'],
  ],
];
