import { parseExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import type { Completion, GenerateStats, IdentifiedCall } from '../../request/result.ts';
import { namedEvents } from '../reply/framing.ts';
import type { ReplyShape } from '../reply/generate.ts';
import { randomId } from '../reply/random-id.ts';
import type { ReplyEnding } from '../reply/steps.ts';
import type { RouteRequest } from '../route.ts';

const textBlock = (text: string): object => ({ type: 'text', text, citations: null });
// Nothing is signed, since nothing is checked when it comes back.
const thinkingBlock = (thinking: string): object => ({ type: 'thinking', thinking, signature: '' });
const callBlock = ({ id, name }: IdentifiedCall, input: unknown): object => ({
  type: 'tool_use',
  id,
  name,
  input,
});

/** Anthropic's message, whole or as events. */
export function messageShape({ modelNames }: RouteRequest): ReplyShape {
  const head = { id: randomId('msg_'), type: 'message', role: 'assistant', model: modelNames[0] };
  let index = -1;
  let openKind: string | undefined;

  function closeBlock(): object[] {
    const events = openKind ? [{ type: 'content_block_stop', index }] : [];
    openKind = undefined;
    return events;
  }

  /** `empty` starts a block, unless one of this kind is open. */
  function addTo(kind: string, empty: object, delta: object): object[] {
    const events =
      kind === openKind
        ? []
        : [...closeBlock(), { type: 'content_block_start', index: ++index, content_block: empty }];
    openKind = kind;
    return [...events, { type: 'content_block_delta', index, delta }];
  }

  const addText = (text: string): object[] => addTo('text', textBlock(''), { type: 'text_delta', text });

  return {
    framing: namedEvents,
    whole([{ result, calls, stats }]) {
      const { text, reasoning } = result;
      const content = [
        ...(reasoning ? [thinkingBlock(reasoning)] : []),
        ...(text || calls.length === 0 ? [textBlock(text)] : []),
        ...calls.map((call) => callBlock(call, parseExactJson(call.argumentsText))),
      ];
      return { ...head, content, ...stopOf(result), usage: usageOf(result, stats) };
    },
    firstChunks() {
      // The counts come with `message_delta`, where clients take them as totals.
      const usage = { input_tokens: 0, output_tokens: 0 };
      return [
        {
          type: 'message_start',
          message: { ...head, content: [], stop_reason: null, stop_sequence: null, usage },
        },
      ];
    },
    chunks: ({ text, reasoning }) => [
      ...(reasoning
        ? addTo('thinking', thinkingBlock(''), { type: 'thinking_delta', thinking: reasoning })
        : []),
      ...(text ? addText(text) : []),
    ],
    lastChunks: ({ result, calls, stats }: ReplyEnding) => [
      ...(result.text || calls.length > 0 ? [] : addText('')),
      ...calls.flatMap((call) =>
        addTo(`call ${call.id}`, callBlock(call, {}), {
          type: 'input_json_delta',
          partial_json: call.argumentsText,
        }),
      ),
      ...closeBlock(),
      { type: 'message_delta', delta: stopOf(result), usage: usageOf(result, stats) },
      { type: 'message_stop' },
    ],
  };
}

function stopOf({ finishReason, stopString }: Completion): object {
  if (finishReason === 'stop' && stopString !== undefined)
    return { stop_reason: 'stop_sequence', stop_sequence: stopString };
  const reason = { stop: 'end_turn', length: 'max_tokens', tool_calls: 'tool_use' }[finishReason];
  return { stop_reason: reason, stop_sequence: null };
}

/** Anthropic counts the cached part of a prompt apart from the rest. */
function usageOf({ usage }: Completion, { cachedTokens }: GenerateStats): object {
  return {
    input_tokens: usage.promptTokens - cachedTokens,
    cache_creation_input_tokens: 0,
    cache_read_input_tokens: cachedTokens,
    output_tokens: usage.outputTokens,
  };
}
