import { aBoolean, anArray, anObject, aString, invalidRequest, oneOf } from '../../request/check-fields.ts';
import type { Tool, ToolChoice } from '../../grammar/frontends/tools/index.ts';
import type { ToolFields } from '../../request/request.ts';
import type { Call } from '../route.ts';
import type { Fields } from './fields.ts';
import { either } from './rules.ts';

const aChoice = either(oneOf('auto', 'none', 'required'), anObject);

/** `tools`, or the older `functions`, and the settings that go with them. */
export async function readTools(call: Call): Promise<ToolFields> {
  const { body } = call;
  const functions = body.get<Tool['function'][]>('functions', anArray) ?? [];
  const tools = body.get<Tool[]>('tools', anArray) ?? [];
  if (functions.length > 0 && tools.length > 0)
    throw invalidRequest('Give "tools" or "functions", not both.');

  const choiceName = body.get('function_call') === undefined ? 'tool_choice' : 'function_call';
  const settings: ToolFields = {
    toolChoice: readChoice(body, choiceName),
    parallelToolCalls: body.get('parallel_tool_calls', aBoolean),
    toolFormat: body.getFor('toolFormat', 'tool_format', aString),
    localAi: body.getFor('localAi', 'function', anObject),
  };
  if (tools.length > 0)
    return { ...settings, tools, parallelToolCalls: await allowsParallel(call, settings) };
  if (functions.length > 0) {
    // The reply has room for one call.
    const wrapped = functions.map((definition): Tool => ({ type: 'function', function: definition }));
    return { ...settings, tools: wrapped, parallelToolCalls: false };
  }
  if ([undefined, 'auto', 'none'].includes(settings.toolChoice as string)) return settings;
  throw invalidRequest(`"${choiceName}" asks for a call, but there are no "tools".`);
}

/** As in llama.cpp, a model that has a call format of its own may make several calls unless told not to. */
async function allowsParallel(
  { engine, defaults }: Call,
  settings: ToolFields,
): Promise<boolean | undefined> {
  const given = settings.parallelToolCalls ?? defaults.parallelToolCalls;
  // LocalAI's block has its own setting for this.
  if (given !== undefined || settings.localAi || defaults.localAi) return given;
  return (await engine.properties()).toolFormat !== 'generic';
}

function readChoice(body: Fields, name: string): ToolChoice | undefined {
  const given = body.getFor<ToolChoice>('toolChoice', name, aChoice);
  if (typeof given !== 'object') return given;
  const choice = body.object(name);
  choice.get('type', oneOf('function'));
  const named = name === 'function_call' ? choice : choice.object('function');
  return { type: 'function', function: { name: named.require('name', aString) } };
}
