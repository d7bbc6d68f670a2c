import { coinFlips, nest, times, type Case } from '../case.ts';

export const toolsOf = (count: number, parameters: (index: number) => object): string =>
  JSON.stringify(
    times(count, (i) => ({ type: 'function', function: { name: `f${i}`, parameters: parameters(i) } })),
  );

const tools = (name: string, source: () => string, text?: () => string): Case => ({
  name: `tools: ${name}`,
  kind: 'tools',
  source,
  text,
});

const product = (count: number): object => ({
  allOf: times(count, (i) => ({ anyOf: [{ required: [`a${i}`] }, { required: [`b${i}`] }] })),
});

function trigger(name: string, patterns: () => string[], text = (): string => coinFlips(2000)): Case {
  const triggers: Case['triggers'] = () => patterns().map((value) => ({ type: 'pattern', value }));
  return { name: `trigger: ${name}`, kind: 'gbnf', source: () => 'root ::= .*', text, triggers };
}

function response(name: string, responseRegex: string, text: () => string): Case {
  return {
    name: `response_regex: ${name}`,
    kind: 'tools',
    source: () => toolsOf(1, () => ({})),
    text,
    responseRegex,
  };
}

export const toolCases: Case[] = [
  tools('10,000 tools', () => toolsOf(1e4, () => ({ properties: { a: { type: 'string' } } }))),
  tools('30,000 tools', () => toolsOf(3e4, () => ({ properties: { a: { type: 'string' } } }))),
  tools('100 products of 30 unions', () => toolsOf(100, () => product(30))),
  tools('300 products of 9 unions', () => toolsOf(300, () => product(9))),
  tools('parameters 480 deep', () =>
    toolsOf(1, () => JSON.parse(nest(240, '{"required":["a"],"properties":{"a":', '{}', '}}')) as object),
  ),
  tools(
    'arguments 100,000 deep',
    () => toolsOf(1, () => ({ properties: { a: {} } })),
    () => `{"name": "f0", "arguments": {"a": ${nest(1e5, '[', '', ']')}}}`,
  ),
  trigger(
    'backtracking',
    () => ['(a+)+$x', '(a|aa)*c'],
    () => 'a'.repeat(2000),
  ),
  trigger('2^40 states', () => ['a[ab]{40}c']),
  trigger('2^40 states of any text', () => ['e.{40}c']),
  trigger('2,000 threads', () => ['[a-z]{2000}!']),
  trigger('counts of counts', () => ['((a{1000}){1000}){1000}']),
  trigger('499 groups deep', () => [nest(499, '(', 'c', ')')]),
  trigger('3.9 MB', () => ['ab'.repeat(1.95e6)]),
  trigger('2,000 triggers', () => times(2000, (index) => `<f${index}>`)),
  response('backtracking', '(?P<name>(a+)+)b', () => 'a'.repeat(1e5)),
  response('backtracking on the probe', '(?P<name>(.*)*(.*)*)!', () => 'a'),
  response('three lazy gaps', '(?s)(?P<name>.*?)a(?P<arguments>.*?)b.*?c', () => coinFlips(1e5)),
  response('counts of counts', '(?P<name>((a{1000}){1000}){1000})', () => 'a'.repeat(1e5)),
];
