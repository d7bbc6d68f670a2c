import { Allow, parse as parseUnfinished } from 'partial-json';
import { isRecord } from '../../request/is-record.ts';
import type { Syntax } from './syntax.ts';

const STRING_OR_SPACE = /("[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$))(\s*:)?|\s+/gs;
const HALF_A_CHARACTER = /[\ud800-\udbff]$/;

export const jsonSyntax: Syntax = {
  parse: (text) => JSON.parse(text),
  parsePartial(text) {
    // A number may have more digits to come, so only what follows it settles it.
    if (!/^\s*["[{tfn]/.test(text)) return undefined;
    return restore(parseUnfinished(protect(text), Allow.STR | Allow.COLLECTION | Allow.BOOL | Allow.NULL));
  },
};

/** partial-json assigns to `__proto__` and loses its place in `[ ]`, so keys get a prefix and spaces go. */
function protect(text: string): string {
  return text.replace(STRING_OR_SPACE, (_, string: string = '', colon?: string) =>
    colon ? `"_${string.slice(1)}:` : string,
  );
}

function restore(value: unknown): unknown {
  if (typeof value === 'string') return value.replace(HALF_A_CHARACTER, '');
  if (Array.isArray(value)) return value.map(restore);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key.slice(1), restore(member)]));
}
