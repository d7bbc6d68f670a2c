import { parseTree, type Node, type ParseError } from 'jsonc-parser';
import { nestsTooDeeply } from '../../frontends/json-schema/document/json.ts';
import { digitsOf, parseDecimal } from '../../frontends/json-schema/values/decimal.ts';

/** Past this, a number is left as it stands: no double comes near it. */
const LARGEST_EXPONENT = 400;

/** A JSON value in the one spelling that every schema's grammar takes for it. */
export interface PlainValue {
  json: string;
  /** Where it starts in the text that was read. */
  offset: number;
  /** By key or index. Of a repeated key the last counts, as in `JSON.parse`. */
  members: Map<string | number, PlainValue>;
}

/** Undefined if the text is not one JSON value. */
export function readPlainValue(text: string): PlainValue | undefined {
  const errors: ParseError[] = [];
  const root = nestsTooDeeply(text) ? undefined : parseTree(text, errors, { disallowComments: true });
  return root && errors.length === 0 ? plainValueOf(root, text) : undefined;
}

export function objectJson(members: Iterable<[string | number, { json: string }]>): string {
  return `{${Array.from(members, ([key, { json }]) => `${JSON.stringify(key)}: ${json}`).join(', ')}}`;
}

function plainValueOf({ type, value, offset, length, children = [] }: Node, text: string): PlainValue {
  const members = new Map(
    children.map((child, index): [string | number, PlainValue] => {
      const [key, member] = child.children ?? [];
      return type === 'object'
        ? [key.value as string, plainValueOf(member, text)]
        : [index, plainValueOf(child, text)];
    }),
  );
  const json =
    type === 'object'
      ? objectJson(members)
      : type === 'array'
        ? `[${Array.from(members.values(), (item) => item.json).join(', ')}]`
        : type === 'number'
          ? plainNumber(text.slice(offset, offset + length))
          : JSON.stringify(value);
  return { json, offset, members };
}

function plainNumber(spelling: string): string {
  if (Math.abs(Number(/e(.*)/i.exec(spelling)?.[1] ?? 0)) > LARGEST_EXPONENT) return spelling;
  const number = parseDecimal(spelling);
  const [whole, fraction] = digitsOf(number);
  return `${number.units < 0n ? '-' : ''}${whole}${fraction && `.${fraction}`}`;
}
