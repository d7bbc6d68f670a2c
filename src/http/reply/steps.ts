import type { Engine } from '../../engine/engine.ts';
import type { StreamEvent } from '../../engine/results.ts';
import { EngineError } from '../../request/engine-error.ts';
import type { GenerateRequest } from '../../request/request.ts';
import type { Completion, GenerateStats, IdentifiedCall, OutputToken } from '../../request/result.ts';
import type { RouteRequest } from '../route.ts';

/** What is new since the last one. */
export interface ReplyDelta {
  text: string;
  reasoning: string;
  tokens: OutputToken[];
  stats: GenerateStats;
}

export interface ReplyEnding {
  result: Completion;
  /** Only those that can be run. No API can mark a call as cut off, so none is sent before it is whole. */
  calls: IdentifiedCall[];
  /** How many tokens had been written when the reasoning ended. */
  reasoningTokens: number;
  stats: GenerateStats;
}

/** An empty step only shows that the request has passed every check. */
export type ReplyStep = { delta?: ReplyDelta; ending?: ReplyEnding };

/** The last has the ending. */
export type Steps = AsyncGenerator<ReplyStep, void>;

export async function* stepsOf({ engine, body }: RouteRequest, request: GenerateRequest): Steps {
  // Tokens go with the text that they settle.
  let tokens: OutputToken[] = [];
  let reasoningTokens = 0;
  for await (const event of steeredIfPossible(engine, request)) {
    const delta = { text: '', reasoning: '', tokens, stats: event.stats };
    if (event.type === 'text' || event.type === 'reasoning') {
      tokens = [];
      if (event.type === 'reasoning') reasoningTokens = event.stats.outputTokens;
      yield { delta: { ...delta, [event.type]: event.text } };
    } else if (event.type === 'done') {
      const { result, stats } = event;
      for (const { message } of result.warnings) body.warn(message);
      const calls = result.toolCalls?.filter(({ complete }) => complete) ?? [];
      yield {
        delta: tokens.length > 0 ? delta : undefined,
        ending: { result, calls, reasoningTokens, stats },
      };
    } else {
      if (event.type === 'tokens') tokens.push(...event.tokens);
      yield {};
    }
  }
}

/** Where no whole answer fits the limit the engine refuses, but clients of these APIs expect the start of one. */
async function* steeredIfPossible(
  engine: Engine,
  request: GenerateRequest,
): AsyncGenerator<StreamEvent, void> {
  try {
    yield* engine.stream(request);
  } catch (error) {
    const hasNoRoom = error instanceof EngineError && error.code === 'limit_too_small';
    if (!hasNoRoom || request.closeInTime) throw error;
    yield* engine.stream({ ...request, closeInTime: false });
  }
}
