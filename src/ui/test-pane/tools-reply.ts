import type { Outline } from '../../grammar/explain/types.ts';
import { toolsOutline } from '../../grammar/explain/schema/tools-outline.ts';
import { compileTools } from '../../grammar/frontends/tools/compile.ts';
import type { ToolSetup } from '../../grammar/frontends/tools/types.ts';
import { parseSchemaOptions } from '../../request/parse/parse-schema.ts';
import type { RuleSet } from '../../grammar/ir/rule-set.ts';
import { fieldsWith, type Constraint } from '../constraint.ts';
import { readDocument } from '../read-document.ts';

/** How a reply may call tools. Its `format` takes the place of the constraint's. */
export type Calling = Partial<Pick<ToolSetup, 'format' | 'choice' | 'parallel'>>;

export async function toolsReply(
  constraint: Constraint,
  calling: Calling,
): Promise<{ ruleSet: RuleSet; outline: Outline }> {
  const { json, spanOf } = await readDocument('tools', constraint.source);
  const fields = fieldsWith(constraint, json);
  const { tools = [], toolFormat = 'json' } = fields;
  const format = calling.format ?? toolFormat;
  const reply = compileTools({ tools, ...calling, format, schemaOptions: parseSchemaOptions(fields) });
  return { ruleSet: reply.ruleSet, outline: toolsOutline(tools, spanOf, reply.createParser) };
}
