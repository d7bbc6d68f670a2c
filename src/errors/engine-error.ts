export type EngineErrorCode =
  | 'invalid_request'
  | 'prompt_too_long'
  | 'template_failed'
  | 'model_not_found'
  | 'model_unsupported'
  | 'model_damaged'
  | 'device_unsupported'
  | 'download_failed'
  | 'storage_failed'
  | 'inference_failed'
  | 'worker_failed'
  | 'disposed';

/** Every failure of the engine, apart from a faulty grammar (`GrammarError`) and an abort. */
export class EngineError extends Error {
  override readonly name = 'EngineError';
  readonly code: EngineErrorCode;

  constructor(code: EngineErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Runtimes throw strings, numbers and plain objects as well as errors. */
export function messageOf(thrown: unknown): string {
  return String(
    typeof thrown === 'object' && thrown !== null && 'message' in thrown ? thrown.message : thrown,
  );
}
