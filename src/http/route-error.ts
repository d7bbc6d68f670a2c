import { EngineError, messageOf, type EngineErrorCode } from '../request/engine-error.ts';
import { GrammarError } from '../grammar/ir/diagnostic.ts';
import { firstPathOf, spell, spellPath, wordingOf, type Path, type Wording } from '../request/wording.ts';
import { WireNames } from './request/wire-names.ts';

/** A refusal or a failure, with its HTTP status. */
export class RouteError extends Error {
  readonly status: number;
  /** OpenAI's `code`. */
  readonly code: string | undefined;
  /** Of the field at fault, in the body. */
  readonly path: Path | undefined;
  /** Of a value that the constraint overruled. */
  readonly value: Pick<EngineError, 'pointer' | 'wanted'> | undefined;

  constructor(status: number, message: string, code?: string, path?: Path, value?: RouteError['value']) {
    super(message);
    this.status = status;
    this.code = code;
    this.path = path;
    this.value = value;
  }
}

/** A refusal by a route itself, whose fields have their wire names already. */
export function badRequest(message: string | Wording): RouteError {
  const wording = [message].flat();
  return new RouteError(400, spell(wording), 'invalid_request', firstPathOf(wording));
}

const STATUS_BY_CODE: Partial<Record<EngineErrorCode, number>> = {
  invalid_request: 400,
  prompt_too_long: 400,
  limit_too_small: 400,
  template_failed: 400,
  value_out_of_range: 422,
  value_overruled: 422,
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

/** Where Anthropic's names differ. */
const ANTHROPIC_TYPE_BY_STATUS: Record<number, string> = {
  413: 'request_too_large',
  500: 'api_error',
  503: 'overloaded_error',
};

export function toRouteError(error: unknown, names = new WireNames()): RouteError {
  if (error instanceof RouteError) return error;
  if (error instanceof GrammarError) {
    const pointer = error.diagnostics[0]?.pointer;
    const message = `Invalid grammar or schema${pointer ? ` at ${pointer}` : ''}: ${error.message}`;
    return new RouteError(400, message, 'invalid_grammar');
  }
  if (!(error instanceof EngineError)) return new RouteError(500, `${messageOf(error)}.`);
  // Clients look for OpenAI's name for this one, to shorten the conversation and try again.
  const code = error.code === 'prompt_too_long' ? 'context_length_exceeded' : error.code;
  const message = spell(wordingOf(error), (field) => names.nameOf(field));
  return new RouteError(
    STATUS_BY_CODE[error.code] ?? 500,
    message,
    code,
    error.path && names.pathOf(error.path),
    error.pointer === undefined ? undefined : { pointer: error.pointer, wanted: error.wanted },
  );
}

/** An error in the shape of the API that `path` belongs to. */
export function errorBody(path: string, fault: RouteError): object {
  const { status, message, code = null, value } = fault;
  if (path.startsWith('/api/')) return { error: message, ...(value && { code, ...value }) };
  const type = TYPE_BY_STATUS[status] ?? 'invalid_request_error';
  if (path.startsWith('/v1/messages')) {
    const details = code && { error_code: code };
    const error = { type: ANTHROPIC_TYPE_BY_STATUS[status] ?? type, message, details, ...value };
    return { type: 'error', error };
  }
  const isOpenAi = /^\/(v1\/|chat\/|responses$)/.test(path);
  const param = fault.path ? spellPath(fault.path) : null;
  return {
    error: isOpenAi
      ? { message, type, param, code, ...value }
      : { code: status, message, type: value ? code : type, ...value },
  };
}

export function errorResponse(path: string, error: unknown, headers?: HeadersInit): Response {
  const fault = toRouteError(error);
  return Response.json(errorBody(path, fault), { status: fault.status, headers });
}
