import { parseExactJson } from '../../../grammar/frontends/documents/exact-json.ts';
import { cellText } from '../columns.ts';

/** A comma is a decimal mark, unless three digits follow it. */
const DECIMAL = /^([+-]?)(0|[1-9]\d*)(?:(?:\.|,(?!\d{3}$))(\d+))?$/;

/** Values are equal if their keys are: case, spacing and a number's trailing zeros do not count. */
export function keyOf(value: unknown): string {
  const text = cellText(value).normalize().toLowerCase().replace(/\s+/g, ' ').trim();
  const [, sign, whole, decimals = ''] = DECIMAL.exec(text) ?? [];
  if (whole === undefined) return text;
  const fraction = decimals.slice(0, decimals.search(/(?<!0)0*$/));
  return `${sign === '-' ? sign : ''}${whole}${fraction && `.${fraction}`}`;
}

/** What a cell expects. JSON text stands for its array or object. */
export function wantedBy(cell: unknown): unknown {
  if (typeof cell !== 'string' || !/^\s*[[{]/.test(cell)) return cell;
  try {
    return parseExactJson(cell.trim());
  } catch {
    return cell;
  }
}

/** Each value within `value` with the keys that lead to it. The order of items does not count, nor do empty values. */
export function pairsOf(value: unknown, path: string[] = []): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => pairsOf(item, path));
  if (typeof value === 'object' && value !== null) {
    return Object.entries(value).flatMap(([key, member]) => pairsOf(member, [...path, key]));
  }
  const key = keyOf(value);
  return key === '' ? [] : [JSON.stringify([...path, key])];
}

/** How many of `given` are among `wanted`, each of which counts once. */
export function countShared(given: readonly string[], wanted: readonly string[]): number {
  const left = new Map<string, number>();
  for (const pair of wanted) left.set(pair, (left.get(pair) ?? 0) + 1);
  return given.filter((pair) => {
    const count = left.get(pair) ?? 0;
    left.set(pair, count - 1);
    return count > 0;
  }).length;
}
