import { ID_LENGTH } from './parts.ts';
import { planReply, styleOf, WRAPPED_RESPONSE, type ReplyPlan } from './plan.ts';
import { writeJson } from './syntaxes/json.ts';
import type { JsonObject } from './syntaxes/syntax.ts';
import type { Tool, ToolCall, ToolSetup } from './types.ts';
import { writeParts } from './write-parts.ts';

type PastCall = Pick<ToolCall, 'id' | 'name' | 'arguments'>;

const EXAMPLE: PastCall = { name: 'tool_name', arguments: { argument_name: 'value' } };

/** Mistral's templates take only ids of nine letters and digits. Any other id maps to one, always the same. */
export function templateCallId(id: string): string {
  if (id.length === ID_LENGTH && /^[a-zA-Z0-9]+$/.test(id)) return id;
  const count = 36n ** BigInt(ID_LENGTH);
  const hash = [...id].reduce(
    (sum, char) => (sum * 1_000_003n + BigInt(char.codePointAt(0) ?? 0)) % count,
    1n,
  );
  return hash.toString(36).padStart(ID_LENGTH, '0');
}

function write(
  { format, parallel }: Pick<ReplyPlan, 'format' | 'parallel'>,
  calls: readonly PastCall[],
): string {
  const written = calls.map(({ id, name, arguments: values }, index) => ({
    name,
    id: templateCallId(id ?? `call${index}`),
    arguments: format.syntax.write(values as JsonObject),
  }));
  return writeParts(format.calls(parallel || calls.length > 1), written);
}

/** An earlier turn's calls as the model would have written them, for templates that leave calls out. */
export function writeCalls(setup: ToolSetup, calls: readonly PastCall[]): string {
  return write(setup.tools.length > 0 ? planReply(setup) : styleOf(setup), calls);
}

/** A result as the text of a user's message, for templates that have no role for it. */
export function writeResult({ name, content }: { name?: string; content: string }): string {
  return writeJson({ tool_response: { ...(name !== undefined && { tool: name }), content } });
}

function otherReply(plan: ReplyPlan, hasAnswer: boolean): string | undefined {
  // Where any text would fit, a small model copies an example's placeholder for its answer.
  if (plan.hasWrappedResponse && !hasAnswer)
    return 'For greetings, chat and anything that no tool does, write a JSON object whose "response" is what you say to the user.';
  if (plan.hasWrappedResponse)
    return `To answer without a tool, write:\n${writeParts(WRAPPED_RESPONSE, [], 'ANSWER')}`;
  if (plan.prose || plan.hasPlainAnswer) return 'If no tool is needed, answer directly.';
  return plan.noAction ? undefined : 'You must call a tool now.';
}

/**
 * What the system message must add for the model to know its tools and how to reply. Empty if nothing.
 * @throws {GrammarError}
 */
export function toolInstructions(
  setup: ToolSetup,
  templateDescribesTools: boolean,
  describe: (tools: Tool['function'][]) => string,
): string {
  const plan = planReply(setup);
  if (plan.callable.length === 0) return '';
  const { noAction } = plan;
  const tools = plan.callable.map((tool) => tool.function);
  const message = { type: 'object', properties: { message: { type: 'string' } }, required: ['message'] };
  const listed = [
    ...(templateDescribesTools ? [] : tools),
    ...(noAction ? [{ ...noAction, parameters: message }] : []),
  ];
  // A template that lists tools also teaches its own format, but not ours or LocalAI's.
  const teaches = !templateDescribesTools || plan.format.isBare === true || setup.localAi !== undefined;
  const paragraphs = [
    listed.length > 0 && `You can call these tools:\n\n${describe(listed)}`,
    teaches && `To call a tool, write:\n${write(plan, [EXAMPLE])}`,
    teaches && otherReply(plan, setup.answer !== undefined),
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}
