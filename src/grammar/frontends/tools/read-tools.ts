import { grammarError, quote, type Diagnostic } from '../../ir/diagnostic.ts';
import type { RuleSet } from '../../ir/rule-set.ts';
import type { SchemaOptions } from '../json-schema/index.ts';
import { readAllArguments } from './arguments.ts';
import { checkTools } from './check-tools.ts';
import { formatNamed, type ToolFormatName } from './formats/index.ts';
import { spell } from './spell.ts';
import type { FlatTool, Tool } from './types.ts';

/** The schema options apply to every tool's arguments. */
export interface ToolOptions extends Omit<SchemaOptions, 'as'> {
  format: ToolFormatName;
  /** Whether there may be several calls. Default: false. */
  parallel?: boolean;
}

/**
 * The rules of calls and nothing else.
 * @throws {GrammarError}
 */
export function readTools(
  tools: readonly (Tool | FlatTool)[],
  options: ToolOptions,
): { ruleSet: RuleSet; diagnostics: () => Diagnostic[] } {
  const { format: name, parallel = false, ...schemaOptions } = { ...options };
  const format = formatNamed(name);
  if (typeof parallel !== 'boolean')
    throw grammarError(
      'option_invalid',
      `The option \`parallel\` must be a boolean, not ${quote(String(parallel))}.`,
    );
  if ('as' in schemaOptions) throw grammarError('option_invalid', 'There is no option `as` for tools.');
  const checked = checkTools(tools);
  const { texts, diagnostics } = readAllArguments(checked, checked.tools, format.syntax, schemaOptions);
  const flexible = (schemaOptions.whitespace ?? 'flexible') === 'flexible';
  const body = spell(format.calls(parallel), { flexible, tools: texts });
  return { ruleSet: { root: { name: 'root', body }, source: '' }, diagnostics };
}
