import { Allow, parse as parseUnfinished } from 'partial-json';
import { exactNumber, parseExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import { isRecord } from '../../request/is-record.ts';
import type { Syntax } from './syntax.ts';

const STRING_SPACE_OR_LONG_INTEGER =
  /("[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$))(\s*:)?|\s+|(?<![\d.eE+-])(-?\d{16,}(?:\.0+)?)(?=\s*[,\]}])/gs;
const HALF_A_CHARACTER = /[\ud800-\udbff]$/;

export const jsonSyntax: Syntax = {
  parse: parseExactJson,
  createPartialParser: () => (text) => {
    // A number may have more digits to come, so only what follows it settles it.
    if (!/^\s*["[{tfn]/.test(text)) return undefined;
    return restore(parseUnfinished(protect(text), Allow.STR | Allow.COLLECTION | Allow.BOOL | Allow.NULL));
  },
};

/**
 * partial-json assigns to `__proto__`, loses its place in `[ ]` and rounds numbers. So keys get a prefix, spaces go,
 * and a long integer is wrapped as a string.
 */
function protect(text: string): string {
  return text.replace(
    STRING_SPACE_OR_LONG_INTEGER,
    (_, string: string = '', colon?: string, digits?: string) => {
      if (digits) return `{"digits":"${digits}"}`;
      return colon ? `"_${string.slice(1)}:` : string;
    },
  );
}

function restore(value: unknown): unknown {
  if (typeof value === 'string') return value.replace(HALF_A_CHARACTER, '');
  if (Array.isArray(value)) return value.map(restore);
  if (!isRecord(value)) return value;
  if (typeof value.digits === 'string') return exactNumber(value.digits);
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key.slice(1), restore(member)]));
}
