import { showSchema } from '../../generate/prompt/show-schema.ts';
import type { Engine, GenerateRequest } from '../../engine/index.ts';
import type { Step } from '../../request/step.ts';
import { requestFor, type RunSpec } from './run-spec.ts';
import { requestOf } from './request.ts';

/** The engine puts a schema or tools in the prompt, so a fair comparison must too. */
export async function freeRequestFor(
  job: RunSpec,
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
    return { ...free, messages: undefined, completion: await engine.applyTemplate(held), preservedTokens };
  }
  const isShown = typeof schema === 'string' && held.showSchema !== false;
  return { ...free, messages: isShown ? showSchema(messages, schema, { as: held.as }) : messages };
}
