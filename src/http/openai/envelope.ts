import { aBoolean } from '../../request/validate.ts';
import { openAiEvents } from '../reply/framing.ts';
import type { ReplyShape } from '../reply/generate.ts';
import type { ReplyDelta, ReplyEnding } from '../reply/steps.ts';
import { timingsOf } from '../reply/timings.ts';
import type { RouteRequest } from '../route.ts';

/** How a route words its one choice. */
export interface ChoiceShape {
  idPrefix: string;
  wholeName: string;
  chunkName: string;
  whole(ending: ReplyEnding): object;
  chunks(delta: ReplyDelta): object[];
  lastChunks(ending: ReplyEnding): object[];
}

/** What OpenAI puts around the choice, in chat and in plain completions. */
export function envelope({ body, engine }: RouteRequest, choice: ChoiceShape): ReplyShape {
  const hasUsageChunk = body.object('stream_options').get('include_usage', aBoolean);
  // `randomUUID` is missing from pages served over plain HTTP.
  const id =
    choice.idPrefix +
    Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(36)).join('');
  const head = {
    id,
    created: Math.floor(Date.now() / 1000),
    model: engine.model.id,
    system_fingerprint: 'bridle',
  };
  const wrap = (object: string, fields: object): object => ({
    ...head,
    object,
    choices: [{ index: 0, logprobs: null, finish_reason: null, ...fields }],
  });
  const chunkOf = (fields: object): object => wrap(choice.chunkName, fields);

  return {
    framing: openAiEvents,
    whole: (ending) => ({
      ...wrap(choice.wholeName, choice.whole(ending)),
      usage: usageOf(ending),
      timings: timingsOf(ending),
    }),
    chunks: (delta) => choice.chunks(delta).map(chunkOf),
    lastChunks(ending) {
      const chunks = choice.lastChunks(ending).map(chunkOf);
      if (hasUsageChunk) chunks.push({ ...chunkOf({}), choices: [], usage: usageOf(ending) });
      chunks.push({ ...chunks.pop(), timings: timingsOf(ending) });
      return chunks;
    },
  };
}

function usageOf({ result: { usage }, stats }: ReplyEnding): object {
  return {
    prompt_tokens: usage.promptTokens,
    completion_tokens: usage.outputTokens,
    total_tokens: usage.promptTokens + usage.outputTokens,
    prompt_tokens_details: { cached_tokens: stats.cachedTokens },
  };
}
