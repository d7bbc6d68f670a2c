import { parseExactJson } from '../documents/exact-json.ts';
import { nestsTooDeeply } from '../json-schema/document/json.ts';
import type { Tool } from './types.ts';

/** A tool's parameters as data, if they were given as JSON text. Text that is not JSON stays text. */
export function parametersOf({ function: { parameters } }: Tool): unknown {
  if (typeof parameters !== 'string' || nestsTooDeeply(parameters)) return parameters;
  try {
    return parseExactJson(parameters.trim());
  } catch {
    return parameters;
  }
}
