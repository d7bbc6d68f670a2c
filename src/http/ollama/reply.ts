import { aBoolean } from '../../request/validate.ts';
import type { GenerateRequest } from '../../request/request.ts';
import type { IdentifiedCall, OutputToken } from '../../request/result.ts';
import { jsonLines } from '../reply/framing.ts';
import { generate, type ReplyShape } from '../reply/generate.ts';
import { logprobsOf } from '../reply/probabilities.ts';
import type { ReplyEnding } from '../reply/steps.ts';
import { timingsOf } from '../reply/timings.ts';
import type { RouteRequest } from '../route.ts';

/** The fields in which a route gives what the model wrote. */
export type Wording = (text: string, reasoning?: string, calls?: IdentifiedCall[]) => object;

/** `request` is absent if the body had nothing to answer, which is how clients ask Ollama to load a model. */
export async function reply(
  call: RouteRequest,
  request: GenerateRequest | undefined,
  word: Wording,
): Promise<object> {
  const startMs = performance.now();
  const isStream = call.body.get('stream', aBoolean) ?? true;
  const chunkOf = (fields: object, tokens: OutputToken[] = []): object => ({
    model: call.modelNames[0],
    created_at: new Date().toISOString(),
    done: false,
    ...fields,
    ...(tokens.length > 0 && { logprobs: logprobsOf(tokens) }),
  });
  if (!request) {
    const loaded = chunkOf({ ...word(''), done: true, done_reason: 'load', ...call.body.report() });
    return isStream
      ? new Response(jsonLines.frame(loaded), { headers: { 'Content-Type': jsonLines.contentType } })
      : loaded;
  }

  const shape: ReplyShape = {
    framing: jsonLines,
    whole([ending]) {
      const { text, reasoning, tokens } = ending.result;
      return chunkOf({ ...word(text, reasoning, ending.calls), ...summaryOf(ending, startMs) }, tokens);
    },
    chunks: ({ text, reasoning, tokens }) => [chunkOf(word(text, reasoning), tokens)],
    lastChunks: (ending) => [
      ...(ending.calls.length > 0 ? [chunkOf(word('', '', ending.calls))] : []),
      chunkOf({ ...word(''), ...summaryOf(ending, startMs) }),
    ],
  };
  return generate(call, [request], shape, isStream);
}

function summaryOf(ending: ReplyEnding, startMs: number): object {
  const { finishReason, usage } = ending.result;
  const timings = timingsOf(ending);
  return {
    done: true,
    done_reason: finishReason === 'length' ? 'length' : 'stop',
    total_duration: nanoseconds(performance.now() - startMs),
    load_duration: 0,
    prompt_eval_count: usage.promptTokens,
    prompt_eval_duration: nanoseconds(timings.prompt_ms),
    eval_count: usage.outputTokens,
    eval_duration: nanoseconds(timings.predicted_ms),
  };
}

function nanoseconds(ms: number): number {
  return Math.round(ms * 1e6);
}
