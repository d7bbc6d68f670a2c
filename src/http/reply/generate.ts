import type { GenerateRequest } from '../../request/request.ts';
import { defaultSamplerSettings } from '../../request/sampler-settings.ts';
import { errorBody, toRouteError } from '../route-error.ts';
import type { RouteRequest } from '../route.ts';
import type { Framing } from './framing.ts';
import { stepsOf, type ReplyDelta, type ReplyEnding, type ReplyStep } from './steps.ts';

/** How one route words its reply. */
export interface ReplyShape {
  framing: Framing;
  whole(ending: ReplyEnding): object;
  chunks(delta: ReplyDelta): object[];
  lastChunks(ending: ReplyEnding): object[];
}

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

/** Runs a request whose body has been read. Whatever is wrong with it is thrown before a reply begins. */
export async function generate(
  call: RouteRequest,
  request: GenerateRequest,
  shape: ReplyShape,
  isStream: boolean,
): Promise<object> {
  // Refuses a constraint that was not read.
  call.body.report();
  const readerLeft = new AbortController();
  const signal = AbortSignal.any([call.signal, readerLeft.signal]);
  const steps = stepsOf(call, { ...withDefaults(request, call.defaults), signal });
  let step = await nextOf(steps);
  if (!isStream) {
    while (!step.ending) step = await nextOf(steps);
    await steps.return();
    return { ...shape.whole(step.ending), ...findingsOf(step.ending) };
  }

  const frames = framesOf(call, shape, step, steps);
  const encoder = new TextEncoder();
  const stream = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await frames.next();
      if (readerLeft.signal.aborted) return;
      if (done) controller.close();
      else controller.enqueue(encoder.encode(value));
    },
    cancel: () => readerLeft.abort(),
  });
  const headers = { 'Content-Type': shape.framing.contentType, 'Cache-Control': 'no-cache' };
  return new Response(stream, { headers });
}

/** What Bridle adds to the reply of any API. */
function findingsOf({ result: { overruled } }: ReplyEnding): object {
  return { overruled };
}

async function nextOf(steps: AsyncGenerator<ReplyStep, void>): Promise<ReplyStep> {
  const { done, value } = await steps.next();
  if (done) throw new Error('The model gave no result');
  return value;
}

async function* framesOf(
  { body, path, signal }: RouteRequest,
  shape: ReplyShape,
  first: ReplyStep,
  steps: AsyncGenerator<ReplyStep, void>,
): AsyncGenerator<string, void> {
  const { frame, trailer } = shape.framing;
  try {
    for (let { delta, ending } = first; ; { delta, ending } = await nextOf(steps)) {
      if (delta) yield* shape.chunks(delta).map(frame);
      if (!ending) continue;
      const chunks = shape.lastChunks(ending);
      chunks.push({ ...chunks.pop(), ...findingsOf(ending), ...body.report() });
      return yield chunks.map(frame).join('') + trailer;
    }
  } catch (error) {
    signal.throwIfAborted();
    // The status has been sent, so the error is the last chunk.
    yield frame(errorBody(path, toRouteError(error, body.names)));
  } finally {
    await steps.return();
  }
}
