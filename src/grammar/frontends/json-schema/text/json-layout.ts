import {
  anyOf,
  ANY_TEXT,
  choice,
  literal,
  quoted,
  reference,
  repeat,
  sequence,
  type Piece,
} from '../../../ir/build.ts';
import { EMPTY, NOTHING, type Expression, type Notation } from '../../../ir/expression.ts';
import type { SchemaSettings } from '../options.ts';
import { BRACKETS, type Layout } from './layout.ts';

const JSON_NOTATION: Notation = { kind: 'json' };
const LONGEST_WHITESPACE = 64;
const WHITESPACE = reference({ name: 'ws', body: repeat(anyOf(' \t\n\r'), 0, LONGEST_WHITESPACE) });
const STRING = reference({ name: 'string', body: quoted(ANY_TEXT) });

/** Serialisers differ on `/`, control characters and all beyond ASCII, so those may be escaped or not. */
function spellKnownString(value: string): Expression {
  if (!/[^ -.0-~]/.test(value)) return literal(JSON.stringify(value));
  const pieces = Array.from(value.matchAll(/[ -.0-~]+|(.)/gsu), ([text, varied]): Piece => {
    const usual = JSON.stringify(text).slice(1, -1);
    if (!varied) return usual;
    const hex = text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
    return choice([
      ...new Set([
        usual,
        text === '/' ? '\\/' : usual,
        hex,
        hex.replace(/[a-f]/g, (letter) => letter.toUpperCase()),
      ]),
    ]);
  });
  return sequence(['"', ...pieces, '"']);
}

/** With `exact`, a known string has one spelling, so that more of the output is forced. */
export function spellJsonString(value: string | Expression, exact: boolean): Expression {
  if (typeof value === 'string') return exact ? literal(JSON.stringify(value)) : spellKnownString(value);
  return value === ANY_TEXT ? STRING : quoted(value);
}

function oneLine(colon: Expression, separator: Expression, padding: Expression): Layout {
  const string = (value: string | Expression): Expression => spellJsonString(value, padding === EMPTY);
  const layout: Layout = {
    notation: JSON_NOTATION,
    scalar: (text) => text,
    string,
    key: (name) => sequence([string(name), colon]),
    bullet: EMPTY,
    separator,
    collection(kind, members, mayBeEmpty) {
      const [open, close] = BRACKETS[kind];
      const body = sequence([members, sequence([padding, close])]);
      return sequence([sequence([open, padding]), mayBeEmpty ? choice([close, body]) : body]);
    },
    inner: () => layout,
  };
  return layout;
}

const ONE_LINE = {
  flexible: oneLine(
    sequence([WHITESPACE, ':', WHITESPACE]),
    sequence([WHITESPACE, ',', WHITESPACE]),
    WHITESPACE,
  ),
  spaced: oneLine(literal(': '), literal(', '), EMPTY),
  compact: oneLine(literal(':'), literal(','), EMPTY),
};

/** As `JSON.stringify(value, null, 2)` writes. */
function indented(indent: string): Layout {
  let inner: Layout | undefined;
  return {
    ...ONE_LINE.spaced,
    separator: literal(`,\n${indent}  `),
    collection(kind, members, mayBeEmpty) {
      const [open, close] = BRACKETS[kind];
      return choice([
        sequence([`${open}\n${indent}  `, members, `\n${indent}${close}`]),
        mayBeEmpty ? open + close : NOTHING,
      ]);
    },
    inner: () => (inner ??= indented(`${indent}  `)),
  };
}

export function jsonLayout(whitespace: SchemaSettings['whitespace']): Layout {
  return whitespace === 'indented' ? indented('') : ONE_LINE[whitespace];
}
