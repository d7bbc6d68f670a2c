import type { ReplyParser } from '../../grammar/frontends/tools/index.ts';
import type { ArgumentSyntax } from '../../grammar/frontends/tools/syntaxes/syntax.ts';
import type { ParsedRequest } from '../../request/parse/parse-request.ts';
import type { CompiledReply } from '../compile-reply.ts';
import { JSON_NOTATION, jsonLike } from './notations/json-like.ts';
import type { Notation } from './notations/notation.ts';
import { TAGS_NOTATION } from './notations/tags.ts';
import { YAML_NOTATION } from './notations/yaml.ts';
import { quotesOf, type Quotes } from './quotes/quotes.ts';

/** Where a reply has its values, and how they are written. */
export interface ValueLayout {
  /** Of an answer that fits a schema. */
  answer: Notation | undefined;
  /** Present where some strings are spans of a source. */
  quotes?: Quotes;
  tools?: {
    notation: Notation;
    names: string[];
    /** Whether a reply that calls nothing is the member "response" of a JSON object. */
    wrapsResponse: boolean;
    createParser(): ReplyParser;
  };
}

export function valueLayoutOf(
  request: ParsedRequest,
  { plan, createParser }: Partial<CompiledReply> = {},
): ValueLayout | undefined {
  const { constraint, triggers } = request;
  const quotes = quotesOf(request);
  const isYaml = constraint?.kind === 'schema' && constraint.options.as === 'yaml';
  const answer = constraint?.kind !== 'schema' ? undefined : isYaml ? YAML_NOTATION : JSON_NOTATION;
  if (!plan || !createParser) return answer && triggers.length === 0 ? { answer, quotes } : undefined;
  const names = plan.callable.map((tool) => tool.function.name);
  const notation = notationOf(plan.format.syntax);
  return { answer, quotes, tools: { notation, names, wrapsResponse: plan.hasWrappedResponse, createParser } };
}

function notationOf({ name, mark = '"' }: ArgumentSyntax): Notation {
  return name === 'tags' ? TAGS_NOTATION : jsonLike({ mark, parentheses: name === 'keywords' });
}
