import { showSchema } from '../../generate/prompt/show-schema.ts';
import type { Engine, GenerateRequest, Message } from '../../engine/index.ts';
import type { Step } from '../../request/step.ts';
import { requestFor, type Job } from './job.ts';
import { requestOf } from './request.ts';

/** The engine puts a schema or tools in the prompt, so a fair comparison must too. */
export async function freeRequestFor(
  job: Job,
  engine: Engine,
  heldSteps: readonly Step[],
): Promise<GenerateRequest> {
  const held = await requestFor(job);
  const { messages = [], schema, tools } = held;
  const free = {
    ...(await requestOf(job.question, { ...job.settings, unconstrained: true })),
    prompt: undefined,
    trace: true,
  };
  if (tools) {
    // Some formats open a call with a control token, which a free answer could otherwise not write.
    const preservedTokens = heldSteps.flatMap(({ special, text }) => (special === 'control' ? [text] : []));
    return { ...free, messages: undefined, completion: await promptOf(held, engine), preservedTokens };
  }
  const isShown = typeof schema === 'string' && held.showSchema !== false;
  return { ...free, messages: isShown ? showSchema(messages, schema, held.as ?? 'json') : messages };
}

/** Only the model's template knows how it lists tools. The engine answers its routes itself, with no network. */
async function promptOf(request: GenerateRequest, engine: Engine): Promise<string> {
  const response = await engine.fetch('http://bridle/apply-template', {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({
      messages: request.messages?.map(asOpenAi),
      tools: request.tools,
      tool_choice: request.toolChoice,
      tool_format: request.toolFormat,
      parallel_tool_calls: request.parallelToolCalls ?? false,
      chat_template_kwargs: { enable_thinking: request.thinking ?? false },
    }),
  });
  const { prompt, error } = await response.json();
  if (!response.ok) throw new Error(error.message);
  return prompt;
}

function asOpenAi({ role, content, reasoning, toolCalls, toolCallId }: Message): object {
  return {
    role,
    content,
    reasoning_content: reasoning,
    tool_call_id: toolCallId,
    tool_calls: toolCalls?.map(({ id, name, arguments: values }) => ({
      id,
      type: 'function',
      function: { name, arguments: JSON.stringify(values) },
    })),
  };
}
