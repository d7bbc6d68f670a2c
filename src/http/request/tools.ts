import { isRecord } from '../../request/is-record.ts';
import { aString, anArray, oneOf } from '../../request/validate.ts';
import { words } from '../../request/wording.ts';
import { badRequest } from '../route-error.ts';
import type { Tool, ToolChoice } from '../../grammar/frontends/tools/index.ts';
import type { ToolFields } from '../../request/request.ts';
import type { RouteRequest } from '../route.ts';
import type { Fields } from './fields.ts';

/** `tools`, or the older `functions`, and the settings that go with them. */
export async function readTools(call: RouteRequest): Promise<ToolFields> {
  const { body } = call;
  const functions = (body.get('functions', anArray) ?? []) as Tool['function'][];
  const tools = (body.get('tools', anArray) ?? []) as Tool[];
  if (functions.length > 0 && tools.length > 0)
    throw badRequest(words`Give ${body.field('tools')} or ${body.field('functions')}, not both.`);

  const settings: ToolFields = {
    toolChoice: readChoice(body, body.has('function_call') ? 'function_call' : 'tool_choice'),
    parallelToolCalls: body.pass('parallelToolCalls'),
    toolFormat: body.pass('toolFormat'),
    localAi: body.pass('localAi', 'function'),
  };
  if (tools.length > 0)
    return { ...settings, tools, parallelToolCalls: await allowsParallel(call, settings) };
  if (functions.length === 0) return settings;
  body.standsFor(['tools'], 'functions');
  const wrapped = functions.map((definition): Tool => ({ type: 'function', function: definition }));
  // The reply has room for one call.
  return { ...settings, tools: wrapped, parallelToolCalls: false };
}

/** As in llama.cpp, a model that has a call format of its own may make several calls unless told not to. */
async function allowsParallel(
  { engine, defaults }: RouteRequest,
  settings: ToolFields,
): Promise<boolean | undefined> {
  const given = settings.parallelToolCalls ?? defaults.parallelToolCalls;
  // LocalAI's block has its own setting for this.
  if (given !== undefined || settings.localAi || defaults.localAi) return given;
  return (await engine.properties()).toolFormat !== 'generic';
}

function readChoice(body: Fields, name: string): ToolChoice | undefined {
  const given = body.pass('toolChoice', name);
  if (!isRecord(given)) return given;
  const choice = body.object(name);
  choice.get('type', oneOf('function'));
  const named = name === 'function_call' ? choice : choice.object('function');
  return { type: 'function', function: { name: named.require('name', aString) } };
}
