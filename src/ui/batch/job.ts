import type { Row } from '../../engine/batch/batch.ts';
import { BatchPlan } from '../../engine/batch/plan.ts';
import type { Labels } from '../check/labels.ts';
import { sameConstraint } from '../constraint.ts';
import { requestOf, type Question } from '../run/request.ts';
import { jobOf, type RunSpec } from '../run/run-spec.ts';
import type { RunSettings } from '../run/settings.ts';
import type { BatchJob } from './batch-store.ts';

/** What the page would ask just now. */
export interface Asking {
  question: Question;
  settings: RunSettings;
  model: string | undefined;
  choices?: Labels;
}

export function batchJobOf({
  question: { constraint, system, prompt },
  settings,
  model = '',
  choices,
}: Asking): BatchJob {
  const { question, settings: seeded } = jobOf({ constraint, system, prompt }, settings);
  return { question, settings: seeded, model, isSeedDrawn: settings.seed === null, choices };
}

/** The settings as they stood on the page. */
export function settingsOf({ settings, isSeedDrawn }: BatchJob): RunSettings {
  return isSeedDrawn ? { ...settings, seed: null } : settings;
}

/** What differs between a batch's job and the page, if anything does. */
export function changeSince(
  job: BatchJob,
  { question, settings, model, choices }: Asking,
): string | undefined {
  if (!sameConstraint(job.question.constraint, question.constraint)) return 'The constraint has changed';
  if (job.question.prompt !== question.prompt || job.question.system !== question.system)
    return 'The prompt has changed';
  if (!job.choices !== !choices) return `Choosing is now ${choices ? 'on' : 'off'}`;
  const isSame = ([name, value]: [string, unknown]): boolean =>
    JSON.stringify(value) === JSON.stringify(settings[name as keyof RunSettings]);
  if (!Object.entries(settingsOf(job)).every(isSame)) return 'The settings have changed';
  return model === undefined || model === job.model ? undefined : 'Another model is selected';
}

/** Rejects if the prompt does not fit the columns. */
export async function planOf(
  { question, settings, choices }: Omit<Asking, 'model'>,
  columns: readonly string[],
): Promise<BatchPlan> {
  const request = await requestOf(question, settings);
  const { prompt, messages } = request;
  return new BatchPlan(choices ? { prompt, messages, choices } : request, columns);
}

/** One row as a run of its own, which can be branched from and compared. */
export function rowSpecOf({ question, settings }: BatchJob, plan: BatchPlan, row: Row): RunSpec {
  const { prompt = '', messages, source } = plan.requestFor(row);
  const filled = messages ? { system: messages[0].content, prompt: messages[1].content } : { prompt };
  return { question: { ...question, ...filled }, settings, history: [], source };
}
