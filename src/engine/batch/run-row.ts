import { GrammarError } from '../../grammar/ir/diagnostic.ts';
import type { ChooseRequest } from '../../request/choose.ts';
import { EngineError, type EngineErrorCode } from '../../request/engine-error.ts';
import type { GenerateRequest } from '../../request/request.ts';
import type { ValidationError } from '../../request/validation-error.ts';
import type { GenerateResult } from '../results.ts';
import type { Row, RowResult } from './batch.ts';
import type { BatchPlan } from './plan.ts';

/** As much of an engine as a batch needs. */
export interface Answerer {
  generate(request: GenerateRequest): Promise<GenerateResult>;
  /** A server gives no probabilities. */
  choose(request: ChooseRequest): Promise<{ choice: string; probabilities?: Record<string, number> }>;
}

/** These are no fault of the row, and would fail every row after it too. */
const FATAL_CODES: readonly EngineErrorCode[] = [
  'disposed',
  'worker_failed',
  'download_failed',
  'storage_failed',
  'device_unsupported',
  'model_not_found',
  'model_unsupported',
  'model_damaged',
];

/** A failure of this row alone is part of its result. An abort, or the end of the engine, is thrown. */
export async function runRow(
  engine: Answerer,
  plan: BatchPlan,
  input: Row,
  signal?: AbortSignal,
  describe = (error: Error): string => error.message,
): Promise<RowResult> {
  try {
    const request = { ...plan.requestFor(input), signal };
    if (!plan.choices) return resultOf(input, request, await engine.generate(request));
    const { choice, probabilities } = await engine.choose({ ...request, choices: plan.choices });
    const sureness = probabilities && { confidence: probabilities[choice], probabilities };
    return { input, status: 'ok', value: choice, ...sureness, overruled: [] };
  } catch (error) {
    signal?.throwIfAborted();
    const isOfRow = error instanceof EngineError && !FATAL_CODES.includes(error.code);
    if (!isOfRow && !(error instanceof GrammarError)) throw error;
    const code = error instanceof EngineError ? error.code : error.diagnostics[0].code;
    const { pointer, wanted, text } = error as Partial<ValidationError>;
    return {
      input,
      status: 'failed',
      ...(text !== undefined && { text }),
      overruled: [],
      error: { code, message: describe(error), ...(pointer !== undefined && { pointer, wanted }) },
    };
  }
}

function resultOf(input: Row, request: GenerateRequest, result: GenerateResult): RowResult {
  const { text, overruled, fields, finishReason, steered } = result;
  const isCut = finishReason === 'length';
  const toolCalls = result.toolCalls
    ?.filter(({ complete }) => complete)
    .map((call) => ({ name: call.name, arguments: call.arguments }));
  const isText =
    (request.schema ?? request.format) == null && !result.toolCalls?.length && (!isCut || steered);
  const value = isText ? text : result.value;
  const confidence = Object.values(fields ?? {}).reduce(
    (least, field) => Math.min(least, field.confidence),
    Infinity,
  );
  return {
    input,
    status: isCut ? 'cut_off' : overruled.length > 0 ? 'overruled' : 'ok',
    ...(value !== undefined && { value }),
    ...((isCut || (value === undefined && text !== '')) && { text }),
    ...(toolCalls && { toolCalls }),
    ...(confidence < Infinity && { confidence }),
    overruled,
    ...(fields && { fields }),
  };
}
