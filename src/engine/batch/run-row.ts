import { GrammarError } from '../../grammar/ir/diagnostic.ts';
import { EngineError, type EngineErrorCode } from '../../request/engine-error.ts';
import type { GenerateRequest } from '../../request/request.ts';
import { ValidationError } from '../../request/validation-error.ts';
import type { Engine } from '../engine.ts';
import type { GenerateResult } from '../results.ts';
import type { Row, RowResult } from './batch.ts';
import { withChoice } from './calibration.ts';
import type { BatchPlan } from './plan.ts';

/** As much of an engine as a batch needs. */
export type Answerer = Pick<Engine, 'generate'> & {
  choose?(request: object): Promise<{ probabilities: Record<string, number> }>;
};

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
): Promise<RowResult> {
  try {
    const request = { ...plan.requestFor(input), signal };
    if (!plan.choices) return resultOf(input, request, await engine.generate(request));
    const { probabilities } = await engine.choose!({ ...request, choices: plan.choices });
    return withChoice({ input, status: 'ok', overruled: [] }, probabilities);
  } catch (error) {
    signal?.throwIfAborted();
    const isOfRow = error instanceof EngineError && !FATAL_CODES.includes(error.code);
    if (!isOfRow && !(error instanceof GrammarError)) throw error;
    const code = error instanceof EngineError ? error.code : error.diagnostics[0].code;
    const { pointer, wanted } = error as Partial<EngineError>;
    return {
      input,
      status: 'failed',
      ...(error instanceof ValidationError && { text: error.text }),
      overruled: [],
      error: { code, message: error.message, ...(pointer !== undefined && { pointer, wanted }) },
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
