import type { Tool, ToolChoice } from '../../grammar/frontends/tools/index.ts';
import { definitionOf } from '../../grammar/frontends/tools/tool-shapes.ts';
import { isRecord } from '../../request/is-record.ts';
import { aString, oneOf } from '../../request/validate.ts';
import { words } from '../../request/wording.ts';
import { badRequest } from '../route-error.ts';
import type { Fields } from './fields.ts';

/** Which of the tools may be called, and whether one must be. */
export interface Chosen {
  tools: Tool[];
  toolChoice: ToolChoice | undefined;
}

export function choiceOf(name: string): ToolChoice {
  return { type: 'function', function: { name } };
}

/** OpenAI's `tool_choice`, or the older `function_call`. Chat wraps the fields of each type, and Responses does not. */
export function readToolChoice(body: Fields, tools: Tool[]): Chosen {
  const name = body.has('function_call') ? 'function_call' : 'tool_choice';
  const given = body.pass('toolChoice', name);
  if (!isRecord(given)) return { tools, toolChoice: given };
  const choice = body.object(name);
  if (choice.get('type', oneOf('function', 'custom', 'allowed_tools')) !== 'allowed_tools')
    return { tools, toolChoice: choiceOf(readName(choice)) };

  const allowed = choice.has('allowed_tools') ? choice.object('allowed_tools') : choice;
  allowed.require('tools');
  const kept = allowed.objects('tools').map((entry) => {
    entry.get('type', oneOf('function', 'custom'));
    const wanted = readName(entry);
    // The tools have not been checked yet.
    const tool = tools.find((other) => definitionOf(other)?.name === wanted);
    if (!tool) throw badRequest(words`${entry.field()} names "${wanted}", which is not one of the tools.`);
    return tool;
  });
  return {
    tools: tools.filter((tool) => kept.includes(tool)),
    toolChoice: allowed.get('mode', oneOf('auto', 'required')),
  };
}

function readName(choice: Fields): string {
  return (choice.has('function') ? choice.object('function') : choice).require('name', aString);
}
