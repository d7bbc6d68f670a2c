import type { GenerateRequest } from '../../request/request.ts';
import { defaultSamplerSettings } from '../../request/sampler-settings.ts';
import { errorBody, toRouteError } from '../route-error.ts';
import type { RouteRequest } from '../route.ts';
import type { Framing } from './framing.ts';
import { stepsOf, type ReplyDelta, type ReplyEnding, type ReplyStep, type Steps } from './steps.ts';

/** How one route words its reply. It has one answer for each request that was run, and `index` counts those. */
export interface ReplyShape {
  framing: Framing;
  whole(endings: ReplyEnding[]): object;
  /** What a stream starts with. */
  firstChunks?(): object[];
  chunks(delta: ReplyDelta, index: number): object[];
  lastChunks(ending: ReplyEnding, index: number): object[];
  /** What follows the last chunks of the last answer. */
  closingChunks?(endings: ReplyEnding[]): object[];
  /** Adds Bridle's own fields to a stream's last chunk. Default: at its top. */
  annotate?(chunk: object, notes: object): object;
  /** What ends a stream that failed. Default: the error's body. */
  failedChunks?(body: object): object[];
  /** For a route that needs more than one run of the engine for an answer. */
  stepsOf?(call: RouteRequest, request: GenerateRequest): Steps;
}

type IndexedStep = ReplyStep & { index: number };

/** Fills in the server's settings. Its stop strings are added to the request's. */
export function withDefaults(request: GenerateRequest, defaults: GenerateRequest): GenerateRequest {
  const { thinking, ...general } = defaults;
  return {
    ...general,
    // The APIs sample by default, where the engine would take the likeliest answer to a schema or tools.
    temperature: general.temperature ?? defaultSamplerSettings.temperature,
    // A raw prompt says for itself whether the model is to think.
    ...(request.messages && { thinking }),
    ...Object.fromEntries(Object.entries(request).filter(([, value]) => value !== undefined)),
    stop: [defaults.stop ?? [], request.stop ?? []].flat(),
  };
}

/** What Bridle adds to an answer in any API. A reply's only answer has it at the top of the reply. */
export function findingsOf({ result: { overruled, fields } }: ReplyEnding): object {
  return { overruled, fields };
}

/** Runs the requests of a body that has been read. Whatever is wrong with the first is thrown before a reply begins. */
export async function generate(
  call: RouteRequest,
  requests: GenerateRequest[],
  shape: ReplyShape,
  isStream: boolean,
): Promise<object> {
  // Refuses a constraint that was not read.
  call.body.report();
  const done = new AbortController();
  const signal = AbortSignal.any([call.signal, done.signal]);
  const runs = requests.map((request) =>
    (shape.stepsOf ?? stepsOf)(call, { ...withDefaults(request, call.defaults), signal }),
  );
  const steps = inTurn(runs, done);
  if (!isStream) {
    const endings: ReplyEnding[] = [];
    for await (const { ending } of steps) if (ending) endings.push(ending);
    warnOfCutCalls(call, endings);
    const reply = shape.whole(endings);
    return endings.length === 1 ? { ...reply, ...findingsOf(endings[0]) } : reply;
  }

  const frames = framesOf(call, shape, requests.length, await nextOf(steps), steps);
  const encoder = new TextEncoder();
  let hasReaderLeft = false;
  const stream = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await frames.next();
      if (hasReaderLeft) return;
      if (next.done) controller.close();
      else controller.enqueue(encoder.encode(next.value));
    },
    cancel() {
      hasReaderLeft = true;
      done.abort();
    },
  });
  const headers = { 'Content-Type': shape.framing.contentType, 'Cache-Control': 'no-cache' };
  return new Response(stream, { headers });
}

/** The runs join the engine's queue together, so that no other request takes their shared prefix from the cache. */
async function* inTurn(runs: Steps[], done: AbortController): AsyncGenerator<IndexedStep, void> {
  const firstSteps = runs.map(nextOf);
  // A failure is thrown in its run's turn.
  void Promise.allSettled(firstSteps);
  try {
    for (const [index, run] of runs.entries()) {
      yield { ...(await firstSteps[index]), index };
      for await (const step of run) yield { ...step, index };
    }
  } finally {
    done.abort();
  }
}

function warnOfCutCalls({ body }: RouteRequest, endings: ReplyEnding[]): void {
  for (const { name, complete } of endings.flatMap(({ result }) => result.toolCalls ?? []))
    if (!complete) body.warn(`A call of "${name}" was cut off, and is left out.`);
}

async function nextOf<Step>(steps: AsyncGenerator<Step, void>): Promise<Step> {
  const { done, value } = await steps.next();
  if (done) throw new Error('The model gave no result');
  return value;
}

async function* framesOf(
  call: RouteRequest,
  shape: ReplyShape,
  answerCount: number,
  first: IndexedStep,
  steps: AsyncGenerator<IndexedStep, void>,
): AsyncGenerator<string, void> {
  const { body, path, signal } = call;
  const { frame, trailer } = shape.framing;
  const { annotate = (chunk, notes) => ({ ...chunk, ...notes }) } = shape;
  const noting = (chunks: object[], notes: object): object[] =>
    chunks.with(-1, annotate(chunks[chunks.length - 1], notes));
  const endings: ReplyEnding[] = [];
  try {
    yield* (shape.firstChunks?.() ?? []).map(frame);
    for (let { delta, ending, index } = first; ; { delta, ending, index } = await nextOf(steps)) {
      if (delta) yield* shape.chunks(delta, index).map(frame);
      if (!ending) continue;
      const last = shape.lastChunks(ending, index);
      const chunks = answerCount > 1 ? noting(last, findingsOf(ending)) : last;
      if (endings.push(ending) < answerCount) {
        yield* chunks.map(frame);
        continue;
      }
      warnOfCutCalls(call, endings);
      chunks.push(...(shape.closingChunks?.(endings) ?? []));
      const notes = { ...(answerCount === 1 && findingsOf(ending)), ...body.report() };
      return yield noting(chunks, notes).map(frame).join('') + trailer;
    }
  } catch (error) {
    signal.throwIfAborted();
    // The status has been sent, so the error is the last chunk.
    const fault = errorBody(path, toRouteError(error, body.names));
    yield (shape.failedChunks?.(fault) ?? [fault]).map(frame).join('');
  } finally {
    await steps.return();
  }
}
