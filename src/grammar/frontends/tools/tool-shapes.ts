import { quote } from '../../ir/diagnostic.ts';
import { isObject, type JsonObject } from '../json-schema/document/json.ts';
import { looksLikeProperty, slipsBetween } from '../json-schema/keywords/near-misses.ts';
import type { Tool } from './types.ts';

export type Fault = [pointer: string, predicate: string];

/** A tool in OpenAI's shape, with the pointers to its definition and to its schema in the shape that it was given in. */
export interface ShapedTool {
  tool: Tool;
  definitionPointer: string;
  schemaPointer: string;
}

/** OpenAI's, Anthropic's, MCP's and Gemini's names for the schema of the arguments. */
const SCHEMA_KEYS = [
  'parameters',
  'input_schema',
  'inputSchema',
  'parametersJsonSchema',
  'parameters_json_schema',
];
const SCHEMA_KEYWORDS = ['properties', 'required'];
/** These describe what a tool returns. */
const RESULT_KEY = /^(output|response|return|result)/i;

const SHAPES =
  'must have the form { type: "function", function: { name, description, parameters } }, or { name, description } with `parameters`, `input_schema` or `inputSchema`.';

const isSet = (object: JsonObject, key: string): boolean => (object[key] ?? null) !== null;

/** A field that no tool has, but that holds what would otherwise be lost: the arguments. */
function strayKeyOf(object: JsonObject): string | undefined {
  return Object.keys(object).find((key) => {
    const value = object[key];
    if (!isSet(object, key) || key === 'function' || RESULT_KEY.test(key)) return false;
    if (SCHEMA_KEYS.some((name) => slipsBetween(key, name) !== undefined)) return true;
    if (/param|^(arg(ument)?s|inputs?|(json_?)?schema)$/i.test(key)) return typeof value === 'object';
    return looksLikeProperty(key, value) || (isObject(value) && isObject(value.properties));
  });
}

function slipOf(given: JsonObject, definition: JsonObject, at: string): Fault | undefined {
  const [schemaKey, second] = SCHEMA_KEYS.filter((key) => isSet(definition, key));
  if (second)
    return [`${at}/${second}`, `has both ${quote(schemaKey)} and ${quote(second)}. Give one of them.`];
  for (const [object, pointer] of new Map([
    [given, ''],
    [definition, at],
  ])) {
    const keyword = SCHEMA_KEYWORDS.find(
      (key) => typeof object[key] === 'object' && Object.keys(object[key] ?? {}).length > 0,
    );
    if (keyword)
      return [
        `${pointer}/${keyword}`,
        `has ${quote(keyword)} outside its schema. Move it inside ${quote(schemaKey ?? 'parameters')}.`,
      ];
  }
  const beside = definition === given ? undefined : strayKeyOf(given);
  if (beside && (!schemaKey || SCHEMA_KEYS.includes(beside)))
    return [
      `/${beside}`,
      `has ${quote(beside)} beside \`function\`. Its schema belongs inside \`function\`, as \`parameters\`.`,
    ];
  const stray = schemaKey ? undefined : strayKeyOf(definition);
  if (stray)
    return [
      `${at}/${stray}`,
      `has ${quote(stray)}, which is no field of a tool. Did you mean \`parameters\`?`,
    ];
}

/** The fields that name and describe a tool, in any shape that has not been checked yet. */
export function definitionOf(given: unknown): JsonObject | undefined {
  if (!isObject(given)) return undefined;
  return isObject(given.function) ? given.function : given;
}

/** Takes OpenAI's shape, and the flat ones of MCP, Anthropic and OpenAI's Responses. */
export function shapeTool(given: unknown): ShapedTool | Fault {
  const definition = definitionOf(given);
  if (!isObject(given) || !definition || !('name' in definition || definition !== given)) return ['', SHAPES];
  const type = given.type ?? 'function';
  if (type !== 'function' && !(type === 'custom' && isSet(given, 'input_schema'))) return ['', SHAPES];
  const definitionPointer = definition === given ? '' : '/function';
  const slip = slipOf(given, definition, definitionPointer);
  if (slip) return slip;

  const schemaKey = SCHEMA_KEYS.find((key) => isSet(definition, key)) ?? 'parameters';
  const { name, description, [schemaKey]: parameters } = definition;
  // PHP writes an empty map as a list.
  const hasSchema = isSet(definition, schemaKey) && !(Array.isArray(parameters) && parameters.length === 0);
  const isUsual = definition !== given && schemaKey === 'parameters' && !Array.isArray(parameters);
  const fields = {
    name,
    ...(isSet(definition, 'description') && { description }),
    ...(hasSchema && { parameters }),
  };
  const tool = (isUsual ? given : { type: 'function', function: fields }) as unknown as Tool;
  return { tool, definitionPointer, schemaPointer: `${definitionPointer}/${schemaKey}` };
}
