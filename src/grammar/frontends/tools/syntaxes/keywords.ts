import { anyOf, choice, intersection, optional, repeat, sequence } from '../../../ir/build.ts';
import { writeExactJson } from '../../documents/exact-json.ts';
import { jsonLayout } from '../../json-schema/text/json-layout.ts';
import type { Layout } from '../../json-schema/text/layout.ts';
import type { Input, Parsing } from '../parsing/input.ts';
import { readJsonValue } from './json.ts';
import type { ArgumentSyntax, Json } from './syntax.ts';

const PYTHON_WORDS: Record<string, string> = { true: 'True', false: 'False', null: 'None' };
const BARE_KEY = repeat(anyOf('a-zA-Z0-9_'), 1);
const isBare = (key: string): boolean => /^\w+$/.test(key);

function layout(): Layout {
  const json = jsonLayout('spaced');
  const value: Layout = { ...json, word: (text) => choice([PYTHON_WORDS[text], text]), inner: () => value };
  return {
    ...value,
    key(name) {
      if (typeof name === 'string') return sequence([isBare(name) ? name : json.string(name), '=']);
      return sequence([choice([intersection([name, BARE_KEY]), json.string(name)]), '=']);
    },
    collection: (_, members, mayBeEmpty) => sequence(['(', mayBeEmpty ? optional(members) : members, ')']),
  };
}

/** Up to the comma or bracket that follows it. */
function* readValue(input: Input, emit: (json: string) => void): Parsing {
  for (let depth = 0; depth > 0 || !((yield* input.has(',')) || (yield* input.has(')')));) {
    const next = yield* input.peek();
    const word = Object.keys(PYTHON_WORDS).find((json) => PYTHON_WORDS[json][0] === next);
    if (next === '"') {
      yield* readJsonValue(input, emit);
    } else if (word) {
      yield* input.expect(PYTHON_WORDS[word]);
      emit(word);
    } else {
      emit(yield* input.next());
      depth += Number('{['.includes(next)) - Number('}]'.includes(next));
    }
  }
}

function* read(input: Input, emit: (json: string) => void): Parsing {
  yield* input.expect('(');
  emit('{');
  while (!(yield* input.skip(')'))) {
    if (yield* input.skip(', ')) emit(', ');
    if (yield* input.has('"')) {
      yield* readJsonValue(input, emit);
      yield* input.expect('=');
    } else {
      emit(JSON.stringify(yield* input.textUntil('=')));
    }
    emit(': ');
    yield* readValue(input, emit);
  }
  emit('}');
}

function write(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(write).join(', ')}]`;
  if (typeof value !== 'object' || value === null)
    return PYTHON_WORDS[writeExactJson(value)] ?? writeExactJson(value);
  const members = Object.entries(value).map(([key, member]) => `${JSON.stringify(key)}: ${write(member)}`);
  return `{${members.join(', ')}}`;
}

/** Python's keyword arguments, in brackets. Values are JSON, in which Python's three words may stand too. */
export const KEYWORDS: ArgumentSyntax = {
  name: 'keywords',
  layout,
  read,
  write(values) {
    const members = Object.entries(values).map(
      ([key, value]) => `${isBare(key) ? key : JSON.stringify(key)}=${write(value)}`,
    );
    return `(${members.join(', ')})`;
  },
};
