import { visit } from 'jsonc-parser';

type Container = Record<string, unknown>;

/** What the text of an array or object said that JavaScript's cannot hold. */
interface Written {
  /** An object lists keys such as "2024" first, wherever they stood. */
  keys: Set<string>;
  /** By key or index, the numbers that a double rounds. */
  numbers: Map<string, string>;
}

const writtenOf = new WeakMap<object, Written>();

const LONG_NUMBER = /[\d.]{16}|\d[eE][+-]?\d{3}/;
const INDEX_KEY = /"\d+"\s*:|\\u003\d/;
/** Converting digits takes more than linear time, so there is a limit. It is Python's. */
const INTEGER = /^(-?\d{16,4300})(?:\.0+)?$/;

/** Whether `JSON.parse` is sure to keep every digit of a text, and its order of keys. */
export function parsesExactly(text: string): boolean {
  return !LONG_NUMBER.test(text) && !INDEX_KEY.test(text);
}

/** The value of a number in JSON's spelling: a `bigint` for an integer that a double would round or print otherwise. */
export function exactNumber(spelling: string): number | bigint {
  const double = Number(spelling);
  const digits = INTEGER.exec(spelling)?.[1];
  if (!digits) return double;
  const printsAlike = double.toExponential().replace(/\.|e.*/g, '') === digits.replace(/0+$/, '');
  return printsAlike && BigInt(double) === BigInt(digits) ? double : BigInt(digits);
}

/**
 * As `JSON.parse`, but an integer that no double holds is a `bigint`. The arrays and objects that it returns also
 * remember their order of keys and their long decimals, for `writeExactJson`. A copy of one does not.
 * @throws {SyntaxError}
 */
export function parseExactJson(text: string): unknown {
  const rounded: unknown = JSON.parse(text);
  if (parsesExactly(text)) return rounded;

  const top: unknown[] = [];
  const open: object[] = [top];
  let nextKey = '';
  const written = (): Written => {
    const parent = open[open.length - 1];
    const known = writtenOf.get(parent) ?? {
      keys: new Set(Array.isArray(parent) ? [] : Object.keys(parent)),
      numbers: new Map(),
    };
    writtenOf.set(parent, known);
    return known;
  };
  const add = (value: unknown, spelling?: string): void => {
    const parent = open[open.length - 1];
    const key = Array.isArray(parent) ? String(parent.length) : nextKey;
    if (spelling) written().numbers.set(key, spelling);
    else writtenOf.get(parent)?.numbers.delete(key);
    if (Array.isArray(parent)) return void parent.push(value);
    if (writtenOf.has(parent) || /^\d+$/.test(key)) written().keys.add(key);
    // An assignment to `__proto__` would not make a key.
    Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
  };
  const begin = (container: object): void => {
    add(container);
    open.push(container);
  };
  visit(text, {
    onObjectBegin: () => begin({}),
    onArrayBegin: () => begin([]),
    onObjectEnd: () => void open.pop(),
    onArrayEnd: () => void open.pop(),
    onObjectProperty: (key) => void (nextKey = key),
    onLiteralValue(value, offset, length) {
      if (typeof value !== 'number') return add(value);
      const spelling = text.slice(offset, offset + length);
      const exact = exactNumber(spelling);
      add(exact, LONG_NUMBER.test(spelling) && String(exact) !== spelling ? spelling : undefined);
    },
  });
  return top[0];
}

/** As `JSON.stringify`, but a `bigint` is its digits, and what `parseExactJson` read is written as it stood. */
export function writeExactJson(value: unknown, indent = 0): string {
  return write(value, ' '.repeat(indent), indent > 0 ? '\n' : '') ?? 'null';
}

/** As `Object.keys`, but in the order of the text that `parseExactJson` read. */
export function writtenKeysOf(object: object): string[] {
  const written = writtenOf.get(object)?.keys;
  if (!written) return Object.keys(object);
  return [...new Set([...written, ...Object.keys(object)])].filter((key) => Object.hasOwn(object, key));
}

/** `margin` starts a line at the value's depth. */
function write(value: unknown, step: string, margin: string): string | undefined {
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null || typeof (value as Container).toJSON === 'function')
    return JSON.stringify(value);

  const written = writtenOf.get(value);
  const inner = margin + step;
  const member = (key: string): string | undefined => {
    const held = (value as Container)[key];
    const spelling = written?.numbers.get(key);
    return spelling && exactNumber(spelling) === held ? spelling : write(held, step, inner);
  };
  const enclose = (open: string, parts: string[], close: string): string =>
    parts.length === 0 ? open + close : `${open}${inner}${parts.join(`,${inner}`)}${margin}${close}`;

  if (Array.isArray(value)) {
    const items = Array.from(value, (_, index) => member(String(index)) ?? 'null');
    return enclose('[', items, ']');
  }
  const members = writtenKeysOf(value).flatMap((key) => {
    const text = member(key);
    return text === undefined ? [] : `${JSON.stringify(key)}:${step && ' '}${text}`;
  });
  return enclose('{', members, '}');
}
