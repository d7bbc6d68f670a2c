export type EngineErrorCode =
  | 'invalid_request'
  | 'prompt_too_long'
  | 'limit_too_small'
  | 'template_failed'
  | 'model_not_found'
  | 'model_unsupported'
  | 'model_damaged'
  | 'device_unsupported'
  | 'download_failed'
  | 'storage_failed'
  | 'inference_failed'
  | 'validation_failed'
  | 'value_out_of_range'
  | 'value_overruled'
  | 'worker_failed'
  | 'disposed';

/** Every failure of the engine, apart from a faulty grammar (`GrammarError`) and an abort. */
export class EngineError extends Error {
  override readonly name: string = 'EngineError';
  readonly code: EngineErrorCode;
  /** The keys and indexes that lead to the field at fault, if one is, such as `['messages', 2, 'role']`. */
  readonly path: readonly (string | number)[] | undefined;
  /** With `value_out_of_range` and `value_overruled`: the JSON pointer of the value. */
  declare readonly pointer?: string;
  /** With the same codes: what the model meant to write. */
  declare readonly wanted?: string;

  constructor(
    code: EngineErrorCode,
    message: string,
    options?: ErrorOptions & Partial<Pick<EngineError, 'path'>>,
  ) {
    super(message, options);
    this.code = code;
    this.path = options?.path;
  }
}

/**
 * A thrown value in words, with no full stop. Runtimes throw strings, numbers and plain objects as well as
 * errors, and Node's fetch hides the reason in `cause`.
 */
export function messageOf(thrown: unknown): string {
  if (typeof thrown !== 'object' || thrown === null) return String(thrown);
  const { message, code, name, cause } = thrown as Partial<Error> & { code?: string };
  const text = String(message || code || name || 'unknown error').replace(/[.\s]+$/, '');
  const reason = cause ? messageOf(cause) : '';
  return text.includes(reason) ? text : `${text}: ${reason}`;
}
