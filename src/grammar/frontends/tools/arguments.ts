import { GrammarError, isError, quote, type Diagnostic } from '../../ir/diagnostic.ts';
import { NOTHING, type Expression } from '../../ir/expression.ts';
import type { RuleSet } from '../../ir/rule-set.ts';
import { LIMITS } from '../../ir/limits.ts';
import { isObject } from '../json-schema/document/json.ts';
import { readJsonSchema, type SchemaOptions, type Spelling } from '../json-schema/index.ts';
import type { CheckedTools } from './check-tools.ts';
import { parametersOf } from './parameters.ts';
import type { ArgumentSyntax } from './syntaxes/syntax.ts';
import type { Tool } from './types.ts';

const NO_ARGUMENTS = { type: 'object', additionalProperties: false };
const SAYS_NOTHING_OF_KEYS = ['type', 'properties', 'title', 'description', '$schema'];

/** An empty `properties` is how most tools say that they take no arguments. */
function schemaOf(tool: Tool, { extraProperties }: SchemaOptions): object | string {
  const parameters = parametersOf(tool);
  if (!parameters) return NO_ARGUMENTS;
  const isEmpty = (value: unknown): boolean =>
    typeof value === 'object' && Object.keys(value ?? {}).length === 0;
  const declaresNone =
    isObject(parameters) &&
    isEmpty(parameters.properties) &&
    Object.entries(parameters).every(
      ([keyword, value]) =>
        SAYS_NOTHING_OF_KEYS.includes(keyword) ||
        value === null ||
        (keyword === 'required' && isEmpty(value)),
    );
  return declaresNone && extraProperties === 'forbid'
    ? NO_ARGUMENTS
    : (tool.function.parameters as object | string);
}

/** @throws {GrammarError} */
export function readArguments(
  tool: Tool,
  options: SchemaOptions,
  spelling: Spelling = {},
): { ruleSet: RuleSet; diagnostics: () => Diagnostic[] } {
  return readJsonSchema(schemaOf(tool, options), options, { ...spelling, onlyObjects: true });
}

/**
 * The texts of each wanted tool's arguments, by its name. Each schema is compiled on its own.
 * A tool that needs a quote which the source lacks has none, and is a fault only if `needsCall` and no other is left.
 * @throws {GrammarError} with the faults of all of them. Pointers start at the array of tools.
 */
export function readAllArguments(
  { tools, schemaPointers }: CheckedTools,
  wanted: readonly Tool[],
  syntax: ArgumentSyntax,
  options: SchemaOptions,
  needsCall = true,
): { texts: Map<string, Expression>; diagnostics: () => Diagnostic[] } {
  const texts = new Map<string, Expression>();
  const budget = { spent: 0 };
  const pointers = new Map(tools.map((tool, index) => [tool, schemaPointers[index]]));
  const isStuck = (): boolean =>
    needsCall && texts.size > 0 && [...texts.values()].every((text) => text === NOTHING);
  const reports = wanted.map((tool) => {
    // The tool that used up the budget has said so.
    if (budget.spent > LIMITS.schemaWork) return () => [];
    const { name } = tool.function;
    const blame = (diagnostic: Diagnostic): Diagnostic => ({
      ...diagnostic,
      message: `Tool ${quote(name)}: ${diagnostic.message}`,
      pointer: `${pointers.get(tool)}${diagnostic.pointer ?? ''}`,
    });
    try {
      const { ruleSet, diagnostics } = readArguments(tool, options, { layout: syntax.layout, budget });
      texts.set(name, ruleSet.root.body);
      return () => diagnostics().map(blame);
    } catch (error) {
      if (!(error instanceof GrammarError) || error.diagnostics[0].code === 'option_invalid') throw error;
      if (error.diagnostics[0].code === 'quote_unsatisfiable') {
        texts.set(name, NOTHING);
        return () => [{ ...blame(error.diagnostics[0]), severity: isStuck() ? 'error' : 'warning' } as const];
      }
      // The automata's limits are for each schema, and many tools could each reach them.
      if (/^limit_(work|states)$/.test(error.diagnostics[0].code)) budget.spent = Infinity;
      return () => error.diagnostics.map(blame);
    }
  });
  const diagnostics = (): Diagnostic[] =>
    reports.flatMap((report) => report()).sort((a, b) => Number(isError(b)) - Number(isError(a)));
  if (texts.size < wanted.length || isStuck()) throw new GrammarError(diagnostics());
  return { texts, diagnostics };
}
