export type { ChooseRequest, ChooseResult } from '../request/choose.ts';
export type { Message } from '../request/message.ts';
export { EngineError, type EngineErrorCode } from '../request/engine-error.ts';
export { ValidationError } from '../request/validation-error.ts';
export type { GenerateRequest } from '../request/request.ts';
export type { GenerateStats } from '../request/result.ts';
export type { FlatTool, Tool, ToolCall } from '../grammar/frontends/tools/index.ts';
export { GrammarError, type Diagnostic } from '../grammar/ir/diagnostic.ts';
export type { LoadOptions as EngineOptions, LoadProgress } from '../hub/load-options.ts';
export {
  readRows,
  runBatch,
  scoreBatch,
  type BatchRequest,
  type BatchScore,
  type RowResult,
} from './batch/index.ts';
export { createEngine } from './create-engine.ts';
export type { Engine, ModelInfo } from './engine.ts';
export type { GenerateResult, StreamEvent } from './results.ts';
