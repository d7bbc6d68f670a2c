import type { Tool } from '../../grammar/frontends/tools/index.ts';
import type { ConstraintFields, GenerateRequest } from '../../request/request.ts';
import type { IdentifiedCall, Usage } from '../../request/result.ts';
import { stepsOf, type ReplyEnding, type Steps } from '../reply/steps.ts';
import type { RouteRequest } from '../route.ts';

/** A tool that takes one text. To the engine and in a history, it is a function with the argument `input`. */
export interface CustomTool {
  name: string;
  description: string | undefined;
  /** What the text must match, if it is not free. */
  grammar?: { fields: ConstraintFields; accepts(text: string): boolean };
}

export type CustomTools = ReadonlyMap<string, CustomTool>;

const ONE_TEXT = { type: 'object', properties: { input: { type: 'string' } }, required: ['input'] };

export function functionOf({ name, description }: CustomTool): Tool {
  return { type: 'function', function: { name, description, parameters: ONE_TEXT } };
}

/**
 * A tool's grammar describes the text itself, and not its escapes within a call. So the model writes the call freely,
 * and an input that does not fit is written again, in a run of its own under the grammar.
 */
export function stepsWithInputs(tools: CustomTools): (call: RouteRequest, request: GenerateRequest) => Steps {
  return async function* (call, request) {
    for await (const step of stepsOf(call, request)) {
      const { delta, ending: first } = step;
      const draft = first?.result.toolCalls?.[0];
      const tool = draft && tools.get(draft.name);
      if (
        !first ||
        !draft ||
        !tool?.grammar ||
        (draft.complete && tool.grammar.accepts(String(draft.arguments.input)))
      ) {
        yield step;
        continue;
      }
      yield { delta };
      for await (const { ending } of stepsOf(call, requestForInput(request, tool)))
        if (ending) yield { ending: withInput(first, draft, ending) };
    }
  };
}

const NOT_FOR_INPUT = [
  'tools',
  'toolChoice',
  'localAi',
  'schema',
  'format',
  'schemaOptions',
  'showSchema',
  'source',
  'nProbs',
];

function requestForInput(request: GenerateRequest, tool: CustomTool): GenerateRequest {
  const { messages = [] } = request;
  const note = [
    `Write the input for the tool ${tool.name}, and nothing else.`,
    tool.description && `The tool: ${tool.description}`,
  ]
    .filter(Boolean)
    .join(' ');
  const last = messages.at(-1);
  return {
    ...Object.fromEntries(Object.entries(request).filter(([name]) => !NOT_FOR_INPUT.includes(name))),
    ...tool.grammar?.fields,
    messages:
      last?.role === 'user'
        ? messages.with(-1, { ...last, content: `${last.content}\n\n${note}` })
        : [...messages, { role: 'user', content: note }],
    thinking: false,
  };
}

function withInput(first: ReplyEnding, draft: IdentifiedCall, { result, stats }: ReplyEnding): ReplyEnding {
  const complete = result.finishReason !== 'length';
  const values = { input: result.text };
  const call = { ...draft, arguments: values, argumentsText: JSON.stringify(values), complete };
  const total = (name: keyof Usage): number => first.result.usage[name] + result.usage[name];
  return {
    ...first,
    stats,
    calls: complete ? [call] : [],
    result: {
      ...first.result,
      toolCalls: [call],
      finishReason: complete ? 'tool_calls' : 'length',
      overruled: result.overruled.map((entry) => ({ ...entry, call: 0 })),
      usage: {
        promptTokens: total('promptTokens'),
        outputTokens: total('outputTokens'),
        forwardPasses: total('forwardPasses'),
      },
    },
  };
}
