export type { Message } from '../chat/message.ts';
export { EngineError, type EngineErrorCode } from '../errors/engine-error.ts';
export type { GenerateRequest } from '../generate/request.ts';
export type { GenerateResult, GenerateStats, StreamEvent } from '../generate/result.ts';
export { GrammarError, type Diagnostic } from '../ir/diagnostic.ts';
export type { ModelInfo } from '../host/host.ts';
export type { LoadOptions as EngineOptions, LoadProgress } from '../models/loaded-model.ts';
export { createEngine } from './create-engine.ts';
export type { Engine } from './engine.ts';
