import { aBoolean } from '../../request/validate.ts';
import { openAiEvents } from '../reply/framing.ts';
import { findingsOf, type ReplyShape } from '../reply/generate.ts';
import { randomId } from '../reply/random-id.ts';
import type { ReplyDelta, ReplyEnding } from '../reply/steps.ts';
import { timingsOf } from '../reply/timings.ts';
import type { RouteRequest } from '../route.ts';

/** What a route calls its replies. */
export interface ReplyNames {
  idPrefix: string;
  whole: string;
  chunk: string;
}

/** How a route words one choice. */
export interface ChoiceShape {
  whole(ending: ReplyEnding): object;
  chunks(delta: ReplyDelta): object[];
  lastChunks(ending: ReplyEnding): object[];
}

/** What OpenAI puts around the choices, in chat and in plain completions. `perPrompt` of them share each prompt. */
export function envelope(
  { body, modelNames }: RouteRequest,
  names: ReplyNames,
  choices: ChoiceShape[],
  perPrompt: number,
): ReplyShape {
  const hasUsageChunk = body.object('stream_options').get('include_usage', aBoolean);
  const head = {
    id: randomId(names.idPrefix),
    created: Math.floor(Date.now() / 1000),
    model: modelNames[0],
    system_fingerprint: 'bridle',
  };
  const choiceOf = (fields: object, index: number): object => ({
    index,
    logprobs: null,
    finish_reason: null,
    ...fields,
  });
  const chunkOf = (...parts: object[]): object => ({ ...head, object: names.chunk, choices: parts });
  const summaryOf = (endings: ReplyEnding[]): object => ({
    usage: usageOf(endings, perPrompt),
    timings: timingsOf(endings[endings.length - 1]),
  });

  return {
    framing: openAiEvents,
    whole: (endings) => ({
      ...head,
      object: names.whole,
      choices: endings.map((ending, index) =>
        choiceOf({ ...choices[index].whole(ending), ...(endings.length > 1 && findingsOf(ending)) }, index),
      ),
      ...summaryOf(endings),
    }),
    chunks: (delta, index) => choices[index].chunks(delta).map((fields) => chunkOf(choiceOf(fields, index))),
    lastChunks(ending, index) {
      const chunks = choices[index].lastChunks(ending).map((fields) => chunkOf(choiceOf(fields, index)));
      return hasUsageChunk ? chunks : chunks.with(-1, { ...chunks.at(-1), timings: timingsOf(ending) });
    },
    closingChunks: (endings) => (hasUsageChunk ? [{ ...chunkOf(), ...summaryOf(endings) }] : []),
  };
}

/** A prompt counts once, however many answers it has. */
function usageOf(endings: ReplyEnding[], perPrompt: number): object {
  const firsts = endings.filter((_, index) => index % perPrompt === 0);
  const promptTokens = firsts.reduce((sum, { result }) => sum + result.usage.promptTokens, 0);
  const outputTokens = endings.reduce((sum, { result }) => sum + result.usage.outputTokens, 0);
  return {
    prompt_tokens: promptTokens,
    completion_tokens: outputTokens,
    total_tokens: promptTokens + outputTokens,
    prompt_tokens_details: { cached_tokens: firsts.reduce((sum, { stats }) => sum + stats.cachedTokens, 0) },
  };
}
