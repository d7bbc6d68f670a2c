import { GrammarError } from '../../ir/diagnostic.ts';
import { isObject, type Json } from '../json-schema/document/json.ts';
import { keysOf, type Path } from '../json-schema/document/pointer.ts';
import { SchemaDocument } from '../json-schema/document/schema-document.ts';
import type { Document } from './document.ts';

/** As much of the pointer as exists. */
function pathTo(pointer: string, root: Json): Path {
  const path: Path = [];
  let value = root;
  for (const key of keysOf(pointer)) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) break;
    path.push(isObject(value) ? key : Number(key));
    value = isObject(value) ? value[key] : value[Number(key)];
  }
  return path;
}

/**
 * `subject` starts each message, as in "The schema".
 * @throws {GrammarError}
 */
export function readJson(text: string, subject: string): Document {
  try {
    const source = new SchemaDocument(text, '');
    return {
      text,
      json: text.replace(/^\ufeff/, ' '),
      spanOf: (pointer) => source.spanOf(pathTo(pointer, source.value)),
    };
  } catch (error) {
    if (!(error instanceof GrammarError)) throw error;
    throw new GrammarError(
      error.diagnostics.map((fault) => ({ ...fault, message: fault.message.replace('The schema', subject) })),
    );
  }
}
