import { mentionsQuotes } from '../../grammar/frontends/json-schema/quoted-places.ts';
import type { ParsedRequest } from './parse-request.ts';

/**
 * Puts the text to quote from among the options of a request's schemas. A request with no quotes gets none, so that
 * its grammar still serves the next prompt.
 */
export function giveSource(request: ParsedRequest, given: string | undefined): void {
  const { constraint, tools } = request;
  const schema = constraint?.kind === 'schema' ? constraint : undefined;
  if (!mentionsQuotes([schema, tools])) return;
  const source = given ?? tools.schemaOptions?.source ?? defaultSourceOf(request);
  tools.schemaOptions = { ...tools.schemaOptions, source };
  if (schema) schema.options = { ...schema.options, source };
}

/** A completion with token ids has none, since its caller could not tell what a span's offsets count. */
function defaultSourceOf({ messages, completion }: ParsedRequest): string | undefined {
  if (!completion) return messages.findLast(({ role }) => role === 'user')?.content;
  return completion.every((part) => typeof part === 'string') ? completion.join('') : undefined;
}
