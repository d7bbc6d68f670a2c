import { grammarError, GrammarError, locate, quote, type Finding } from '../../ir/diagnostic.ts';
import { LIMITS } from '../../ir/limits.ts';
import { isObject } from '../json-schema/document/json.ts';
import { parametersOf } from './parameters.ts';
import { NAME_CHARACTER } from './parts.ts';
import type { Tool } from './types.ts';

type Fault = [pointer: string, predicate: string];

export function isToolName(name: string): boolean {
  return name !== '' && [...name].every((char) => NAME_CHARACTER.test(char));
}

function faultOf(tool: unknown, names: Set<string>): Fault | undefined {
  if (!isObject(tool) || (tool.type ?? 'function') !== 'function' || !isObject(tool.function))
    return ['', 'must have the form { type: "function", function: { name, description, parameters } }.'];
  const { name, description } = tool.function;
  if (typeof name !== 'string' || !isToolName(name))
    return ['/function/name', 'needs a `name` made of letters, digits and `_ - . : /`.'];
  if (names.has(name)) return ['/function/name', 'has the name of an earlier tool.'];
  names.add(name);
  if (typeof (description ?? '') !== 'string')
    return ['/function/description', 'has a `description` that is not a string.'];
  const schema = parametersOf(tool as unknown as Tool) ?? {};
  if (!isObject(schema))
    return ['/function/parameters', 'has `parameters` that are not a JSON Schema object.'];
  if (![schema.type ?? 'object'].flat().includes('object'))
    return ['/function/parameters/type', 'has `parameters` whose `type` at #/type is not "object".'];
}

/**
 * Checks the shape of each tool; their schemas are checked as they are compiled.
 * @throws {GrammarError}
 */
export function checkTools(tools: readonly Tool[]): void {
  const given: unknown = tools;
  if (!Array.isArray(given) || given.length === 0)
    throw grammarError('tool_invalid', 'The tools must be an array of at least one tool.');
  if (given.length > LIMITS.tools) {
    const [count, limit] = [given.length, LIMITS.tools].map((number) => number.toLocaleString('en'));
    throw grammarError('limit_tools', `There are ${count} tools, which is more than the limit of ${limit}.`);
  }
  const names = new Set<string>();
  const findings = Array.from(tools).flatMap((tool: Tool | undefined, index): Finding[] => {
    const fault = faultOf(tool, names);
    if (!fault) return [];
    const name = tool?.function?.name;
    const subject = typeof name === 'string' ? `Tool ${quote(name)}` : 'The tool';
    const message = `${subject} at index ${index} ${fault[1]}`;
    return [{ severity: 'error', code: 'tool_invalid', message, pointer: `/${index}${fault[0]}` }];
  });
  if (findings.length > 0) throw new GrammarError(locate(findings, ''));
}
