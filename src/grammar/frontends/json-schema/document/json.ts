import { LIMITS } from '../../../ir/limits.ts';

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function nestsTooDeeply(json: string, limit = LIMITS.nesting): boolean {
  if (json.length <= 2 * limit) return false;
  let depth = 0;
  let inString = false;
  for (let i = 0; i < json.length && depth <= limit; i++) {
    const char = json[i];
    if (char === '"') inString = !inString;
    else if (inString) i += Number(char === '\\');
    else if (char === '{' || char === '[') depth++;
    else if (char === '}' || char === ']') depth--;
  }
  return depth > limit;
}
