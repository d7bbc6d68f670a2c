import { isRecord } from '../../request/is-record.ts';
import { messageOf } from '../../request/engine-error.ts';
import { parseExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import { nestsTooDeeply } from '../../grammar/frontends/json-schema/document/json.ts';
import { badRequest, RouteError } from '../route-error.ts';

export const DEFAULT_MAX_BODY_BYTES = 8 << 20;
/** Above a schema's own limit, so that a deep schema is blamed as one. */
const DEEPEST_BODY = 1000;

export function bodyTooLong(maxBytes: number): RouteError {
  return new RouteError(413, `The body is too long: the limit is ${maxBytes} bytes.`);
}

/** A Blob is counted before it is decoded, and browsers keep it outside the heap. */
export async function readJsonBody(request: Request, maxBytes: number): Promise<Record<string, unknown>> {
  const blob = await request.blob();
  if (blob.size > maxBytes) throw bodyTooLong(maxBytes);
  const text = await blob.text();
  if (nestsTooDeeply(text, DEEPEST_BODY))
    throw badRequest(`The body nests deeper than the limit of ${DEEPEST_BODY}.`);
  let body: unknown;
  try {
    body = text === '' ? {} : parseExactJson(text);
  } catch (cause) {
    throw badRequest(`The body is not JSON: ${messageOf(cause)}.`);
  }
  if (!isRecord(body)) throw badRequest('The body must be a JSON object.');
  return body;
}
