import { grammarError, GrammarError, locate, quote, type Finding } from '../../ir/diagnostic.ts';
import { LIMITS } from '../../ir/limits.ts';
import { isObject, type JsonObject } from '../json-schema/document/json.ts';
import { isStrayProperty } from '../json-schema/keywords/near-misses.ts';
import { meaningsOfType } from '../json-schema/keywords/type-names.ts';
import { TOPICS } from '../json-schema/keywords/vocabulary.ts';
import { parametersOf } from './parameters.ts';
import { NAME_CHARACTER } from './parts.ts';
import { definitionOf, shapeTool, type Fault, type ShapedTool } from './tool-shapes.ts';
import type { Tool } from './types.ts';

export interface CheckedTools {
  /** In OpenAI's shape. */
  tools: readonly Tool[];
  /** Where each one's schema stands in the list that was given. */
  schemaPointers: readonly string[];
}

export function isToolName(name: string): boolean {
  return name !== '' && [...name].every((char) => NAME_CHARACTER.test(char));
}

function schemaFault(schema: JsonObject, at: string): Fault | undefined {
  const keywords = Object.keys(schema);
  const constrains = keywords.some(
    (key) => key !== 'type' && key !== 'required' && (TOPICS.get(key) ?? 'note') !== 'note',
  );
  const stray = constrains
    ? undefined
    : keywords.find((key) => !TOPICS.has(key) && isStrayProperty(key, schema[key]));
  if (stray)
    return [
      at,
      `lists ${quote(stray)} straight in its schema. Write { "type": "object", "properties": { ${JSON.stringify(stray)}: … } }.`,
    ];
  // A type that means nothing is the schema's own fault to report.
  if (meaningsOfType(schema.type || 'any')?.every(({ type = 'object' }) => type !== 'object'))
    return [`${at}/type`, 'has `parameters` whose `type` at #/type is not "object".'];
}

function faultOf(
  { tool, definitionPointer, schemaPointer }: ShapedTool,
  names: Set<string>,
): Fault | undefined {
  const { name, description } = tool.function as Record<string, unknown>;
  if (typeof name !== 'string' || !isToolName(name))
    return [`${definitionPointer}/name`, 'needs a `name` made of letters, digits and `_ - . : /`.'];
  if (names.has(name)) return [`${definitionPointer}/name`, 'has the name of an earlier tool.'];
  names.add(name);
  if (typeof (description ?? '') !== 'string')
    return [`${definitionPointer}/description`, 'has a `description` that is not a string.'];
  const schema = parametersOf(tool) ?? {};
  return isObject(schema)
    ? schemaFault(schema, schemaPointer)
    : [schemaPointer, 'has `parameters` that are not a JSON Schema object.'];
}

/**
 * Checks the shape of each tool; their schemas are checked as they are compiled.
 * @throws {GrammarError}
 */
export function checkTools(given: unknown): CheckedTools {
  if (!Array.isArray(given) || given.length === 0)
    throw grammarError('tool_invalid', 'The tools must be an array of at least one tool.');
  if (given.length > LIMITS.tools) {
    const [count, limit] = [given.length, LIMITS.tools].map((number) => number.toLocaleString('en'));
    throw grammarError('limit_tools', `There are ${count} tools, which is more than the limit of ${limit}.`);
  }
  const names = new Set<string>();
  const checked = { tools: [] as Tool[], schemaPointers: [] as string[] };
  const findings = Array.from(given).flatMap((tool: unknown, index): Finding[] => {
    const shaped = shapeTool(tool);
    const fault = Array.isArray(shaped) ? shaped : faultOf(shaped, names);
    if (!Array.isArray(shaped)) {
      checked.tools.push(shaped.tool);
      checked.schemaPointers.push(`/${index}${shaped.schemaPointer}`);
    }
    if (!fault) return [];
    const name = definitionOf(tool)?.name;
    const subject = typeof name === 'string' ? `Tool ${quote(name)}` : 'The tool';
    const message = `${subject} at index ${index} ${fault[1]}`;
    return [{ severity: 'error', code: 'tool_invalid', message, pointer: `/${index}${fault[0]}` }];
  });
  if (findings.length > 0) throw new GrammarError(locate(findings, ''));
  return checked;
}
