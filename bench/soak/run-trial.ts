import type { JSHandle } from '@playwright/test';
import type { Engine, GenerateResult } from '../../src/engine/index.ts';
import type { Trial } from './requests.ts';

interface Outcome {
  result?: GenerateResult;
  /** The text events of a stream, joined. */
  streamed?: string;
  /** An error's code or name, or how the request was left. */
  ending?: string;
}

/** Runs in the page. */
async function consume(
  engine: Engine,
  { request, manner }: Pick<Trial, 'request' | 'manner'>,
): Promise<Outcome> {
  const controller = new AbortController();
  try {
    if (manner === 'generate') return { result: await engine.generate(request) };
    let streamed = '';
    for await (const event of engine.stream({ ...request, signal: controller.signal })) {
      if (event.type === 'done') return { result: event.result, streamed };
      if (manner === 'break') return { ending: 'break' };
      if (manner === 'abort') controller.abort({ name: 'abort' });
      if (event.type === 'text') streamed += event.text;
    }
    return { ending: 'no final event' };
  } catch (error) {
    const { code, name } = error as Error & { code?: string };
    return { ending: code ?? name };
  }
}

/** Gives what was wrong with the outcome, if anything. */
export async function runTrial(engine: JSHandle<Engine>, trial: Trial): Promise<string | undefined> {
  const { request, manner, refusal, isValid } = trial;
  const { result, streamed, ending } = await engine.evaluate(consume, { request, manner });
  if (!isValid) return ending === (refusal ?? manner) ? undefined : `ended with ${ending ?? 'a result'}`;
  if (!result) return `ended with ${ending}`;
  if (streamed !== undefined && streamed !== result.text) return 'streamed another text than its result';
  return isValid(result) ? undefined : `is invalid: ${JSON.stringify([result.text, result.toolCalls])}`;
}
