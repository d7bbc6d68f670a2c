import { parseExactJson, writeExactJson } from '../../documents/exact-json.ts';
import { isSpace, Mismatch, type Input, type Parsing } from '../parsing/input.ts';
import type { ArgumentSyntax, Json } from './syntax.ts';

/** A value that is followed by more text, if it is a number or a word. */
export function* readJsonValue(input: Input, emit: (json: string) => void): Parsing {
  if (!'{["'.includes(yield* input.peek())) {
    while (!(yield* input.has('}')) && !isSpace(yield* input.peek())) emit(yield* input.next());
    return;
  }
  let depth = 0;
  let inString = false;
  do {
    const char = yield* input.next();
    emit(char);
    if (char === '"') inString = !inString;
    else if (inString && char === '\\') emit(yield* input.next());
    else if (!inString) depth += Number('{['.includes(char)) - Number('}]'.includes(char));
  } while (inString || depth > 0);
}

/** Hands on the string's value, in whole characters. */
export function* readJsonString(input: Input, emit: (text: string) => void): Parsing {
  yield* input.expect('"');
  let held = '';
  for (let char = yield* input.next(); char !== '"'; char = yield* input.next()) {
    if (char === '\\') {
      char += yield* input.next();
      while (char[1] === 'u' && char.length < 6) char += yield* input.next();
    }
    const value = parseJson(`"${char}"`);
    if (typeof value !== 'string') throw new Mismatch();
    held += value;
    if (!held.isWellFormed()) continue;
    emit(held);
    held = '';
  }
}

/** Undefined if the text is not JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return parseExactJson(text) as Json;
  } catch {
    return undefined;
  }
}

/** On one line, with `", "` and `": "`, as chat templates write it. */
export function writeJson(value: Json): string {
  return writeExactJson(value, 1).replace(/(,?)\n */g, (_, comma: string) => comma && ', ');
}

export const JSON_SYNTAX: ArgumentSyntax = {
  name: 'json',
  *read(input, emit) {
    // LocalAI's prompts ask for doubled braces.
    const isDoubled = yield* input.has('{{');
    if (isDoubled) yield* input.expect('{');
    yield* readJsonValue(input, emit);
    if (isDoubled) yield* input.expect('}');
  },
  write: writeJson,
};
