import type { Tool } from '../../grammar/frontends/tools/index.ts';
import { GrammarError } from '../../grammar/ir/diagnostic.ts';
import type { ToolFields } from '../../request/request.ts';
import { anObject, aString, oneOf } from '../../request/validate.ts';
import { spellPath } from '../../request/wording.ts';
import type { Fields } from '../request/fields.ts';
import { readToolChoice } from '../request/tool-choice.ts';
import { aToolType, withToolSettings } from '../request/tools.ts';
import { RouteError } from '../route-error.ts';
import type { RouteRequest } from '../route.ts';
import { functionOf, type CustomTool, type CustomTools } from './custom-tools.ts';

/** The tools of `/v1/responses`, whose fields are not wrapped in `function`. */
export async function readResponsesTools(
  call: RouteRequest,
): Promise<{ fields: ToolFields; customTools: CustomTools }> {
  const { body } = call;
  const customTools = new Map<string, CustomTool>();
  const tools: Tool[] = [];
  for (const given of body.objects('tools')) {
    const type = given.get('type', aToolType('function', 'custom'));
    const tool = given.has('function') ? given.object('function') : given;
    tool.skip('strict', 'defer_loading');
    const named = { name: tool.require('name', aString), description: tool.get('description', aString) };
    if (type === 'custom') {
      const custom = { ...named, grammar: await readGrammar(tool) };
      customTools.set(custom.name, custom);
      tools.push(functionOf(custom));
    } else {
      tools.push({ type: 'function', function: { ...named, parameters: tool.get('parameters', anObject) } });
    }
    for (const fields of [given, tool])
      fields.refuseOthers(
        'a function has "name", "description" and "parameters", and a custom tool has "format"',
      );
  }
  const fields = await withToolSettings(call, readToolChoice(body, tools));
  const hasGrammar = [...customTools.values()].some(({ grammar }) => grammar);
  return { fields: hasGrammar ? { ...fields, parallelToolCalls: false } : fields, customTools };
}

/** Compiles it, so that a fault is found before the reply begins, whether or not the tool is called. */
async function readGrammar(tool: Fields): Promise<CustomTool['grammar']> {
  const format = tool.object('format');
  if (!tool.has('format') || format.require('type', oneOf('text', 'grammar')) === 'text') return undefined;
  const kind = format.require('syntax', oneOf('regex', 'lark'));
  const source = format.require('definition', aString);
  // In a page, nothing else on this thread needs the compiler.
  const { Grammar } = await import('../../grammar/index.ts');
  try {
    const grammar = kind === 'lark' ? Grammar.fromLark(source) : Grammar.fromRegex(source);
    return { fields: { [kind]: source }, accepts: (text) => grammar.accepts(text) };
  } catch (error) {
    if (!(error instanceof GrammarError)) throw error;
    const { path } = format.field('definition');
    throw new RouteError(
      400,
      `Invalid grammar in "${spellPath(path)}": ${error.message}`,
      'invalid_grammar',
      path,
    );
  }
}
