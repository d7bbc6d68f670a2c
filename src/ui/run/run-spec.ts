import type { Engine, GenerateRequest, GenerateResult, Message } from '../../engine/index.ts';
import type { Overruled } from '../../request/overruled.ts';
import type { Step } from '../../request/step.ts';
import type { Constraint } from '../constraint.ts';
import { openingOf, requestOf, type Question } from './request.ts';
import { filledTriggers, type RunSettings } from './settings.ts';

/** Short enough to read out and type in. */
const SEED_LIMIT = 1_000_000;

/** Where a branch leaves an earlier reply. */
export interface Fork {
  /** The earlier reply's steps, up to and including the one that is replaced. */
  steps: Step[];
  token: number;
  /** That of the earlier reply, if it has one. */
  result?: GenerateResult;
}

/** A message of a conversation, with what the page goes on showing of it. */
export interface Turn extends Message {
  toolCalls?: { id: string; name: string; arguments: string }[];
  overruled?: Overruled[];
}

/** All that decides one reply. */
export interface RunSpec {
  question: Question;
  settings: RunSettings & { seed: number };
  /** The turns after the question, in a conversation. */
  history: Turn[];
  /** What strings are quoted from, if that is not the prompt. */
  source?: string;
  fork?: Fork;
  /** Sends the prompt as the constraint would have it, but applies no constraint. */
  isComparison?: boolean;
}

/** A random seed is drawn here rather than by the engine, so that it can be shown. */
export function jobOf(question: Question, settings: RunSettings, history: Turn[] = []): RunSpec {
  const seed = settings.seed ?? Math.floor(Math.random() * SEED_LIMIT);
  return { question, settings: { ...settings, seed }, history };
}

/** What the output is held to, if anything. */
export function constraintOf({ question, settings, isComparison }: RunSpec): Constraint | undefined {
  return settings.unconstrained || isComparison ? undefined : question.constraint;
}

export function hasTriggers(job: RunSpec): boolean {
  const kind = constraintOf(job)?.kind ?? 'tools';
  return kind !== 'tools' && filledTriggers(job.settings).length > 0;
}

/** Whether a text alone says if it fits. With triggers or tools, part of a reply may be free. */
export function isHeldThroughout(job: RunSpec): boolean {
  return job.question.constraint.kind !== 'tools' && !hasTriggers({ ...job, isComparison: false });
}

/** The request that holds a job's reply to its constraint, or would if it were no comparison. */
export async function requestFor({
  question,
  settings,
  history,
  source,
  fork,
}: RunSpec): Promise<GenerateRequest> {
  const messages = [...openingOf(question), ...history.map(asMessage)];
  const replay = fork && [...fork.steps.slice(0, -1).map(({ id }) => id), fork.token];
  return {
    ...(await requestOf(question, settings)),
    prompt: undefined,
    messages,
    source,
    trace: true,
    replay,
  };
}

function asMessage(turn: Turn): Message {
  const message = { ...turn };
  delete message.overruled;
  return message;
}

/** The token limit that was asked for, unless the context left less room. */
export function limitOf(
  { settings }: Pick<RunSpec, 'settings'>,
  promptTokens: number,
  { model }: Engine,
): number | undefined {
  const { maxTokens } = settings;
  return maxTokens !== null && maxTokens >= 0 && promptTokens + maxTokens <= model.contextSize
    ? maxTokens
    : undefined;
}
