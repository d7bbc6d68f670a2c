import type { GenerateRequest, Message } from '../../engine/index.ts';
import { fieldsOf } from '../constraint.ts';
import type { Draft } from '../workspace/workspace.ts';
import { defaultSettings, filledTriggers, type RunSettings } from './settings.ts';

const NUMBERS = [
  'temperature',
  'seed',
  'maxTokens',
  'topK',
  'topP',
  'minP',
  'repeatPenalty',
  'presencePenalty',
  'frequencyPenalty',
] as const;

export type Question = Pick<Draft, 'constraint' | 'system' | 'prompt'>;

/**
 * The request that Run sends, with no field that the engine would assume anyway.
 * @throws {GrammarError} if a schema or tools are neither JSON nor YAML.
 */
export async function requestOf(question: Question, settings: RunSettings): Promise<GenerateRequest> {
  const { system, prompt } = question;
  return {
    ...(system.trim() ? { messages: openingOf(question) } : { prompt }),
    ...(!settings.unconstrained && (await constraintFieldsOf(question, settings))),
    ...Object.fromEntries(
      NUMBERS.flatMap((name) => (settings[name] === null ? [] : [[name, settings[name]]])),
    ),
    ...changed(settings, 'thinking'),
    ...(settings.thinking &&
      settings.reasoningBudget !== null && { reasoningBudget: settings.reasoningBudget }),
  };
}

/** The messages that a conversation starts with. */
export function openingOf({ system, prompt }: Question): Message[] {
  const question: Message = { role: 'user', content: prompt };
  return system.trim() ? [{ role: 'system', content: system }, question] : [question];
}

async function constraintFieldsOf({ constraint }: Question, settings: RunSettings): Promise<GenerateRequest> {
  const fields: GenerateRequest = {
    ...(await fieldsOf(constraint)),
    ...changed(settings, 'jumpForward', 'closeInTime', 'whenOverruled'),
  };
  if (fields.tools) return { ...fields, ...changed(settings, 'toolChoice', 'parallelToolCalls') };
  const triggers = filledTriggers(settings);
  return {
    ...fields,
    ...(constraint.kind === 'schema' && changed(settings, 'showSchema')),
    ...(triggers.length > 0 && { triggers }),
  };
}

/** For the settings whose default on the page is also the engine's. */
function changed<Name extends keyof RunSettings>(
  settings: RunSettings,
  ...names: Name[]
): Partial<Pick<RunSettings, Name>> {
  const differing = names.filter((name) => settings[name] !== defaultSettings[name]);
  return Object.fromEntries(differing.map((name) => [name, settings[name]])) as Partial<
    Pick<RunSettings, Name>
  >;
}
