import { chars, choice, intersection, repeat, sequence } from '../../../ir/build.ts';
import { charSet, codePointsOf, invert } from '../../../ir/char-set.ts';
import type { Expression } from '../../../ir/expression.ts';
import { writeExactJson } from '../../documents/exact-json.ts';
import { jsonLayout } from '../../json-schema/text/json-layout.ts';
import type { Layout } from '../../json-schema/text/layout.ts';
import type { Input, Parsing } from '../parsing/input.ts';
import { escaped, rawText } from './raw-text.ts';
import type { ArgumentSyntax, Json } from './syntax.ts';

const NOT_IN_BARE_KEYS = ' \t\n\r:,{}[]<';
const BARE_KEY = repeat(
  chars(invert(charSet(codePointsOf(NOT_IN_BARE_KEYS).map((char) => [char, char])))),
  1,
);

function isBare(key: string): boolean {
  return key !== '' && key.isWellFormed() && ![...key].some((char) => NOT_IN_BARE_KEYS.includes(char));
}

function layoutOf(mark: string, refuse: (cause: string) => void): Layout {
  const raw = rawText(mark, refuse);
  const string = (value: string | Expression): Expression => sequence([mark, raw(value)]);
  const layout: Layout = {
    ...jsonLayout('compact'),
    notation: { kind: 'marked', mark },
    string,
    key(name) {
      if (typeof name === 'string') return sequence([isBare(name) ? name : string(name), ':']);
      return sequence([choice([intersection([name, BARE_KEY]), string(name)]), ':']);
    },
    inner: () => layout,
  };
  return layout;
}

function* read(mark: string, input: Input, emit: (json: string) => void): Parsing {
  const open: string[] = [];
  let atKey = false;
  do {
    if (yield* input.skip(mark)) {
      emit('"');
      yield* input.until(mark, (char) => emit(escaped(char)));
      emit('"');
      atKey = false;
    } else if (atKey && !(yield* input.has('}'))) {
      emit(`${JSON.stringify(yield* input.textUntil(':'))}: `);
      atKey = false;
    } else {
      const char = yield* input.next();
      emit(',:'.includes(char) ? `${char} ` : char);
      if ('{['.includes(char)) open.push(char);
      else if ('}]'.includes(char)) open.pop();
      atKey = '{,'.includes(char) && open.at(-1) === '{';
    }
  } while (open.length > 0);
}

function write(mark: string, value: Json): string {
  if (typeof value === 'string') return mark + value + mark;
  if (typeof value !== 'object' || value === null) return writeExactJson(value);
  if (Array.isArray(value)) return `[${value.map((item) => write(mark, item))}]`;
  const members = Object.entries(value).map(
    ([key, member]) => `${isBare(key) ? key : write(mark, key)}:${write(mark, member)}`,
  );
  return `{${members}}`;
}

/** Gemma's: like compact JSON, but keys are bare, and strings stand unescaped between two `mark`s. */
export function markedStrings(mark: string): ArgumentSyntax {
  return {
    name: 'marked',
    mark,
    layout: (refuse) => layoutOf(mark, refuse),
    read: (input, emit) => read(mark, input, emit),
    write: (values) => write(mark, values),
  };
}
