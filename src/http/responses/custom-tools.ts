import type { Tool } from '../../grammar/frontends/tools/index.ts';
import type { ConstraintFields, GenerateRequest } from '../../request/request.ts';
import { randomId } from '../reply/random-id.ts';
import { stepsOf, type ReplyEnding, type Steps } from '../reply/steps.ts';
import type { RouteRequest } from '../route.ts';

/** A tool that takes one text. To the engine and in a history, it is a function with the argument `input`. */
export interface CustomTool {
  name: string;
  description: string | undefined;
  /** What the text must match, if it is not free. */
  constraint?: ConstraintFields;
}

export type CustomTools = ReadonlyMap<string, CustomTool>;

const ONE_TEXT = { type: 'object', properties: { input: { type: 'string' } }, required: ['input'] };

/** A grammar describes the text itself, and not its escapes in a call. So that text is written in a run of its own. */
export function functionOf({ name, description = '', constraint }: CustomTool): Tool {
  if (!constraint) return { type: 'function', function: { name, description, parameters: ONE_TEXT } };
  return {
    type: 'function',
    function: { name, description: `${description} Its input is asked for after the call.`.trim() },
  };
}

/** Runs a request, and then has the model write the input of a tool with a grammar, if it called one. */
export function stepsWithInputs(tools: CustomTools): (call: RouteRequest, request: GenerateRequest) => Steps {
  return async function* (call, request) {
    let tool = tools.get(forcedNameOf(request) ?? '');
    let first: ReplyEnding | undefined;
    if (!tool?.constraint) {
      for await (const { delta, ending } of stepsOf(call, request)) {
        tool = tools.get(ending?.calls[0]?.name ?? '');
        if (tool?.constraint) first = ending;
        yield first ? { delta } : { delta, ending };
      }
    }
    if (!tool?.constraint) return;
    for await (const { delta, ending } of stepsOf(call, requestForInput(request, tool, first))) {
      yield {
        delta: delta?.reasoning ? delta : undefined,
        ending: ending && asCall(call, tool, ending, first),
      };
    }
  };
}

function forcedNameOf({ tools = [], toolChoice }: GenerateRequest): string | undefined {
  if (typeof toolChoice === 'object') return toolChoice.function.name;
  return toolChoice === 'required' && tools.length === 1 ? (tools[0] as Tool).function.name : undefined;
}

const NOT_FOR_INPUT = [
  'tools',
  'toolChoice',
  'localAi',
  'schema',
  'format',
  'schemaOptions',
  'showSchema',
  'nProbs',
];

function requestForInput(request: GenerateRequest, tool: CustomTool, first?: ReplyEnding): GenerateRequest {
  const { messages = [], maxTokens = -1, thinking } = request;
  const note = [
    `Write the input for the tool ${tool.name}, and nothing else.`,
    tool.description && `The tool: ${tool.description}`,
  ]
    .filter(Boolean)
    .join(' ');
  const last = messages.at(-1);
  return {
    ...Object.fromEntries(Object.entries(request).filter(([name]) => !NOT_FOR_INPUT.includes(name))),
    ...tool.constraint,
    messages:
      last?.role === 'user'
        ? messages.with(-1, { ...last, content: `${last.content}\n\n${note}` })
        : [...messages, { role: 'user', content: note }],
    thinking: thinking && !first,
    maxTokens: first && maxTokens >= 0 ? Math.max(maxTokens - first.result.usage.outputTokens, 0) : maxTokens,
  };
}

function asCall(
  { body }: RouteRequest,
  { name }: CustomTool,
  second: ReplyEnding,
  first?: ReplyEnding,
): ReplyEnding {
  const { text: input, finishReason, usage, overruled } = second.result;
  const complete = finishReason !== 'length';
  if (!complete) body.warn(`A call of "${name}" was cut off, and is left out.`);
  const call = {
    id: randomId('call_'),
    name,
    arguments: { input },
    argumentsText: JSON.stringify({ input }),
    complete,
  };
  const earlier = first?.result.usage ?? { promptTokens: 0, outputTokens: 0, forwardPasses: 0 };
  return {
    stats: second.stats,
    reasoningTokens: (first ?? second).reasoningTokens,
    calls: complete ? [call] : [],
    result: {
      ...(first?.result ?? { text: '', reasoning: second.result.reasoning }),
      finishReason: complete ? 'tool_calls' : 'length',
      overruled: overruled.map((entry) => ({ ...entry, call: 0 })),
      usage: {
        promptTokens: earlier.promptTokens + usage.promptTokens,
        outputTokens: earlier.outputTokens + usage.outputTokens,
        forwardPasses: earlier.forwardPasses + usage.forwardPasses,
      },
    },
  };
}
