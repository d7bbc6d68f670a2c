import * as v from 'valibot';
import { anArray } from '../../request/validate.ts';
import { words } from '../../request/wording.ts';
import { badRequest } from '../route-error.ts';
import type { Tool } from '../../grammar/frontends/tools/index.ts';
import type { ToolFields } from '../../request/request.ts';
import type { RouteRequest } from '../route.ts';
import { readToolChoice, type Chosen } from './tool-choice.ts';

/** `tools`, or the older `functions`, and the settings that go with them. */
export async function readTools(call: RouteRequest): Promise<ToolFields> {
  const { body } = call;
  const functions = (body.get('functions', anArray) ?? []) as Tool['function'][];
  const tools = (body.get('tools', anArray) ?? []) as Tool[];
  if (functions.length > 0 && tools.length > 0)
    throw badRequest(words`Give ${body.field('tools')} or ${body.field('functions')}, not both.`);

  if (functions.length === 0) return withToolSettings(call, readToolChoice(body, tools));
  body.standsFor(['tools'], 'functions');
  const wrapped = functions.map((definition): Tool => ({ type: 'function', function: definition }));
  // The reply has room for one call.
  return { ...(await withToolSettings(call, readToolChoice(body, wrapped))), parallelToolCalls: false };
}

/** The other types name tools that the API's own servers run, such as a search of the web. */
export function aToolType<const Type extends string>(...types: Type[]): v.GenericSchema<Type> {
  return v.picklist(
    types,
    `${types.map((type) => `"${type}"`).join(' or ')} (the server runs no tools of its own)`,
  );
}

/** Adds the settings that every API with tools takes. */
export async function withToolSettings(
  call: RouteRequest,
  { tools, toolChoice }: Chosen,
): Promise<ToolFields> {
  const { body } = call;
  const settings: ToolFields = {
    toolChoice,
    parallelToolCalls: body.pass('parallelToolCalls'),
    toolFormat: body.pass('toolFormat'),
    localAi: body.pass('localAi', 'function'),
  };
  if (tools.length === 0) return settings;
  return { ...settings, tools, parallelToolCalls: await allowsParallel(call, settings) };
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
