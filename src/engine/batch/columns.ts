import { writeExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import { nearestName } from '../../grammar/frontends/nearest-name.ts';
import { isRecord } from '../../request/is-record.ts';

const MAX_LISTED = 12;
const MAX_NAME_LENGTH = 60;

/** Names that look the same are the same, however their accents and spaces are encoded. */
const looks = (name: string): string => name.normalize().replace(/\s+/g, ' ').trim();

export function findColumn(name: string, columns: readonly string[]): string | undefined {
  return columns.includes(name) ? name : columns.find((column) => looks(column) === looks(name));
}

/** What to say after "There is no such column." */
export function adviceOnColumn(name: string, columns: readonly string[]): string {
  const nearest = nearestName(name, columns);
  if (nearest) return `Did you mean "${nearest}"?`;
  const listed = columns.slice(0, MAX_LISTED).map((column) => `"${column.slice(0, MAX_NAME_LENGTH)}"`);
  if (columns.length > MAX_LISTED) listed.push('…');
  return `The columns, which the first row must name, are: ${listed.join(', ')}.`;
}

/** A cell or a value as it is shown to the model, or in a table. */
export function cellText(cell: unknown): string {
  if (cell === undefined || cell === null) return '';
  return typeof cell === 'string' ? cell : writeExactJson(cell);
}

/** A row's cell or an answer's member. A column named `constructor` must not find one in every object. */
export function memberOf(record: unknown, key: string): unknown {
  return isRecord(record) && Object.hasOwn(record, key) ? record[key] : undefined;
}
