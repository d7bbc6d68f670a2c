import { EngineError, messageOf, type EngineErrorCode } from '../request/engine-error.ts';
import { GrammarError } from '../grammar/ir/diagnostic.ts';

/** A refusal or a failure, with its HTTP status. */
export class RouteError extends Error {
  readonly status: number;
  /** OpenAI's `code`. */
  readonly code: string | undefined;

  constructor(status: number, message: string, code?: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

const STATUS_BY_CODE: Partial<Record<EngineErrorCode, number>> = {
  invalid_request: 400,
  prompt_too_long: 400,
  limit_too_small: 400,
  template_failed: 400,
  disposed: 503,
};

const TYPE_BY_STATUS: Record<number, string> = {
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  500: 'server_error',
  501: 'not_supported_error',
  503: 'unavailable_error',
};

export function toRouteError(error: unknown): RouteError {
  if (error instanceof RouteError) return error;
  if (error instanceof GrammarError) {
    const pointer = error.diagnostics[0]?.pointer;
    const message = `Invalid grammar or schema${pointer ? ` at ${pointer}` : ''}: ${error.message}`;
    return new RouteError(400, message, 'invalid_grammar');
  }
  if (!(error instanceof EngineError)) return new RouteError(500, `${messageOf(error)}.`);
  // Clients look for OpenAI's name for this one, to shorten the conversation and try again.
  const code = error.code === 'prompt_too_long' ? 'context_length_exceeded' : error.code;
  return new RouteError(STATUS_BY_CODE[error.code] ?? 500, error.message, code);
}

/** An error in the shape of the API that `path` belongs to. */
export function errorBody(path: string, { status, message, code }: RouteError): object {
  if (path.startsWith('/api/')) return { error: message };
  const type = TYPE_BY_STATUS[status] ?? 'invalid_request_error';
  const isOpenAi = /^\/(v1|chat)\//.test(path);
  return {
    error: isOpenAi ? { message, type, param: null, code: code ?? null } : { code: status, message, type },
  };
}

export function errorResponse(path: string, error: unknown, headers?: HeadersInit): Response {
  const fault = toRouteError(error);
  return Response.json(errorBody(path, fault), { status: fault.status, headers });
}
