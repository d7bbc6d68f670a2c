import type { GenerateResult, GenerateStats, StreamEvent } from '../../engine/index.ts';
import type { IdentifiedCall } from '../../request/result.ts';
import type { Step } from '../../request/step.ts';
import { withReportsOf } from './branch-reports.ts';
import type { Fork } from './run-spec.ts';

export type Call = Pick<IdentifiedCall, 'id' | 'name' | 'argumentsText' | 'complete'>;

/** One reply as far as it has got. Replaced whole, at most once a frame. */
export interface Reply {
  text: string;
  reasoning: string;
  steps: Step[];
  /** None is `complete` until the result says so. */
  calls: Call[];
  /** What the text so far settles of a schema's value. */
  partial?: unknown;
  stats?: GenerateStats;
  result?: GenerateResult;
}

export const EMPTY_REPLY: Reply = { text: '', reasoning: '', steps: [], calls: [] };

export function withEvents(before: Reply, events: readonly StreamEvent[], fork?: Fork): Reply {
  const reply = { ...before, steps: [...before.steps], calls: [...before.calls] };
  for (const event of events) {
    reply.stats = event.stats;
    if (event.type === 'text' || event.type === 'reasoning') {
      reply[event.type] += event.text;
    } else if (event.type === 'steps') {
      for (const step of event.steps) reply.steps.push(inherited(step, reply.steps.length, fork));
    } else if (event.type === 'tool_call') {
      const { index, id, name, argumentsDelta } = event;
      const argumentsText = (reply.calls.at(index)?.argumentsText ?? '') + argumentsDelta;
      reply.calls[index] = { id, name, argumentsText, complete: false };
    } else if (event.type === 'done') {
      reply.result = fork?.result ? withReportsOf(fork.result, event.result) : event.result;
      reply.calls = event.result.toolCalls ?? [];
    }
  }
  // Reading `partial` parses all the text, so only the latest is read.
  const latest = events.findLast((event) => event.type === 'text');
  return latest ? { ...reply, partial: latest.partial } : reply;
}

/** The engine does not ask the model about replayed tokens, but the earlier reply did. */
function inherited(step: Step, index: number, fork: Fork | undefined): Step {
  if (!fork || index >= fork.steps.length) return step;
  const earlier = fork.steps[index];
  return index < fork.steps.length - 1 ? earlier : { ...step, choice: earlier.choice };
}

/** Hands on a stream's events in batches, one for each animation frame and one when it ends or fails. */
export async function readByFrame(
  stream: AsyncIterable<StreamEvent>,
  onBatch: (events: StreamEvent[]) => void,
): Promise<void> {
  const waiting: StreamEvent[] = [];
  const flush = (): void => {
    if (waiting.length > 0) onBatch(waiting.splice(0));
  };
  try {
    for await (const event of stream) if (waiting.push(event) === 1) requestAnimationFrame(flush);
  } finally {
    flush();
  }
}
