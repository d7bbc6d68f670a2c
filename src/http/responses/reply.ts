import type { OutputToken } from '../../request/result.ts';
import { namedEvents } from '../reply/framing.ts';
import { findingsOf, type ReplyShape } from '../reply/generate.ts';
import { logprobsOf } from '../reply/probabilities.ts';
import { randomId } from '../reply/random-id.ts';
import type { ReplyEnding } from '../reply/steps.ts';
import type { RouteRequest } from '../route.ts';
import { callItem, messageItem, reasoningItem, type Item } from './items.ts';
import { Output } from './output.ts';
import type { ResponsesRequest } from './request.ts';

/** A response, whole or as events. A whole one is put together by the same steps, and their events are dropped. */
export function responseShape(
  { modelNames, responses }: RouteRequest,
  { customTools, echo, input }: ResponsesRequest,
): ReplyShape {
  const id = randomId('resp_');
  const head = {
    id,
    object: 'response',
    created_at: Math.floor(Date.now() / 1000),
    model: modelNames[0],
    ...echo,
  };
  const output = new Output();
  const responseOf = (status: string, fields: object = {}): object => ({
    ...head,
    status,
    output: output.wire,
    error: null,
    incomplete_details: null,
    usage: null,
    ...fields,
  });

  const logprobs: object[] = [];
  const [thought, answer] = [reasoningItem(), messageItem(logprobs)];
  const ensureOpen = (item: Item): object[] => (output.openItem === item ? [] : output.open(item));

  function add(reasoning: string, text: string, tokens: OutputToken[] = []): object[] {
    const events = reasoning ? [...ensureOpen(thought), output.append(thought, reasoning)] : [];
    if (!text) return events;
    const entries = logprobsOf(tokens);
    events.push(...ensureOpen(answer), output.append(answer, text, { logprobs: entries }));
    logprobs.push(...entries);
    return events;
  }

  function finish(ending: ReplyEnding): { events: object[]; response: object } {
    const { result, calls } = ending;
    const events = calls.flatMap((call) => {
      const isCustom = customTools.has(call.name);
      const item = callItem(call, isCustom);
      const text = isCustom ? String(call.arguments.input) : call.argumentsText;
      return [...output.open(item), output.append(item, text), ...output.close('completed')];
    });
    if (output.items.length === 0) events.push(...output.open(answer));
    const status = result.finishReason === 'length' ? 'incomplete' : 'completed';
    events.push(...output.close(status));
    const response = responseOf(status, {
      incomplete_details: status === 'incomplete' ? { reason: 'max_output_tokens' } : null,
      usage: usageOf(ending),
    });
    if (echo.store) {
      const pieces = new Map(output.items.map((item) => [item.id, item.toMessage()]));
      responses.add(id, { response: { ...response, ...findingsOf(ending) }, input, output: pieces });
    }
    return { events: [...events, { type: `response.${status}`, response }], response };
  }

  let sequence = 0;
  return {
    framing: {
      ...namedEvents,
      frame: (event) => namedEvents.frame({ ...event, sequence_number: sequence++ }),
    },
    whole([ending]) {
      const { reasoning = '', text, tokens } = ending.result;
      add(reasoning, text, tokens);
      return finish(ending).response;
    },
    firstChunks: () =>
      ['response.created', 'response.in_progress'].map((type) => ({
        type,
        response: responseOf('in_progress'),
      })),
    chunks: ({ reasoning, text, tokens }) => add(reasoning, text, tokens),
    lastChunks: (ending) => finish(ending).events,
    annotate: (event, notes) => ({
      ...event,
      response: { ...(event as { response: object }).response, ...notes },
    }),
    failedChunks(body) {
      const { error } = body as { error: object };
      // OpenAI's reference has the error's fields at the top, and its clients raise on `error`.
      return [
        { ...error, type: 'error', error },
        { type: 'response.failed', response: responseOf('failed', { error }) },
      ];
    },
  };
}

function usageOf({ result: { usage }, reasoningTokens, stats }: ReplyEnding): object {
  return {
    input_tokens: usage.promptTokens,
    input_tokens_details: { cached_tokens: stats.cachedTokens },
    output_tokens: usage.outputTokens,
    output_tokens_details: { reasoning_tokens: reasoningTokens },
    total_tokens: usage.promptTokens + usage.outputTokens,
  };
}
