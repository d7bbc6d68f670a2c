import { parseExactJson, writeExactJson, writtenKeysOf } from '../../documents/exact-json.ts';
import { isObject, type JsonObject } from '../../json-schema/document/json.ts';
import { parametersOf } from '../parameters.ts';
import type { Tool, ToolSetup } from '../types.ts';
import { firstKeysOf, localAiNotes } from './block.ts';

/**
 * Under `properties_order`, arguments have a fixed order at every depth: the listed keys, then the others.
 * @throws {GrammarError}
 */
export function withPropertiesOrder(setup: ToolSetup): ToolSetup {
  if (!setup.localAi) return setup;
  localAiNotes(setup.localAi);
  const first = firstKeysOf(setup.localAi);
  if (first.length === 0) return setup;
  const rankOf = (key: string): number => (first.includes(key) ? first.indexOf(key) : first.length);
  // By way of text, which keeps every digit and the place of a key such as "2024".
  const reorder = (schema: unknown): void => {
    if (typeof schema !== 'object' || schema === null) return;
    Object.values(schema).forEach(reorder);
    if (!isObject(schema) || !isObject(schema.properties)) return;
    const { properties } = schema;
    const keys = writtenKeysOf(properties).sort((a, b) => rankOf(a) - rankOf(b));
    const members = keys.map((key) => `${JSON.stringify(key)}:${writeExactJson(properties[key])}`);
    schema.properties = parseExactJson(`{${members.join()}}`) as JsonObject;
  };
  const reordered = (tool: Tool): Tool => {
    const given = parametersOf(tool);
    if (!isObject(given)) return tool;
    const schema = parseExactJson(writeExactJson(given));
    reorder(schema);
    return { ...tool, function: { ...tool.function, parameters: writeExactJson(schema) } };
  };
  return {
    ...setup,
    tools: setup.tools.map(reordered),
    schemaOptions: { keyOrder: 'fixed', ...setup.schemaOptions },
  };
}
