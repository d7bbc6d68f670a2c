import { optional, sequence } from '../../../ir/build.ts';
import { EMPTY } from '../../../ir/expression.ts';
import type { Layout } from '../../json-schema/text/layout.ts';
import { Mismatch, type Input, type Parsing } from '../parsing/input.ts';
import { parseJson, writeJson } from './json.ts';
import { escaped, rawText } from './raw-text.ts';
import type { ArgumentJudge, ArgumentSyntax } from './syntax.ts';

const OPEN = '<parameter=';
const AFTER_KEY = '>\n';
const CLOSE = '\n</parameter>\n';
/** How JSON values other than strings start. */
const VALUE_STARTS = [...'{[-0123456789', 'true', 'false', 'null'].map((start) => [start]);

function layout(refuse: (cause: string) => void, json: Layout): Layout {
  const key = rawText(AFTER_KEY, refuse);
  const value: Layout = {
    ...json,
    scalar: (text) => sequence([text, CLOSE]),
    string: rawText(CLOSE, refuse),
    collection: (...parts) => sequence([json.collection(...parts), CLOSE]),
  };
  return {
    ...json,
    notation: { kind: 'verbatim' },
    key: (name) => sequence([OPEN, key(name)]),
    separator: EMPTY,
    collection: (_, members, mayBeEmpty) => (mayBeEmpty ? optional(members) : members),
    inner: () => value,
  };
}

/** The JSON texts that a value may stand for: only the schema tells `12` from `"12"`. */
function meaningsOf(raw: string): string[] {
  const value = raw === raw.trim() ? parseJson(raw) : undefined;
  const asString = JSON.stringify(raw);
  return value === undefined || typeof value === 'string' ? [asString] : [raw, asString];
}

/** The first choice of one meaning for each member that fits the schema, with the closing brace. */
function settle(start: string, members: readonly string[][], judge: ArgumentJudge): string | undefined {
  if (members.length === 0) return judge.accepts(`${start}}`) ? '}' : undefined;
  for (const member of members[0]) {
    const rest = mayFollow(start, member, judge)
      ? settle(start + member, members.slice(1), judge)
      : undefined;
    if (rest !== undefined) return member + rest;
  }
}

/** The space ends a number, which could otherwise grow into one that fits. */
function mayFollow(start: string, member: string, judge: ArgumentJudge): boolean {
  return judge.acceptsStart(`${start}${member} `);
}

function* read(input: Input, emit: (json: string) => void, judge: ArgumentJudge): Parsing {
  let json = '';
  const add = (text: string): void => {
    json += text;
    emit(text);
  };
  /** From the first member with two meanings on, since a later member may decide between them. */
  const undecided: string[][] = [];
  add('{');
  for (let separator = ''; yield* input.skip(OPEN); separator = ', ') {
    const key = `${separator}${JSON.stringify(yield* input.textUntil(AFTER_KEY))}: `;
    if (undecided.length === 0 && !(yield* input.sees(VALUE_STARTS))) {
      add(`${key}"`);
      yield* input.until(CLOSE, (char) => add(escaped(char)));
      add('"');
      continue;
    }
    let members = meaningsOf(yield* input.textUntil(CLOSE)).map((meaning) => key + meaning);
    if (undecided.length === 0 && members.length > 1)
      members = members.filter((member) => mayFollow(json, member, judge));
    if (undecided.length === 0 && members.length === 1) add(members[0]);
    else undecided.push(members);
  }
  const rest = undecided.length === 0 ? '}' : settle(json, undecided, judge);
  if (rest === undefined) throw new Mismatch();
  emit(rest);
}

/** Qwen's: a tag for each argument, holding a string as it is or any other value as JSON. */
export const PARAMETER_TAGS: ArgumentSyntax = {
  name: 'tags',
  layout,
  read,
  write: (values) =>
    Object.entries(values)
      .map(
        ([key, value]) =>
          OPEN + key + AFTER_KEY + (typeof value === 'string' ? value : writeJson(value)) + CLOSE,
      )
      .join(''),
};
