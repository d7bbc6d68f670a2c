import type { ChatFormat } from './prompt/chat-format.ts';
import { NARROW_OPTIONS } from '../grammar/frontends/json-schema/options.ts';
import { compileTools, type ReplyParser, type ToolSetup } from '../grammar/frontends/tools/index.ts';
import type { ReplyPlan } from '../grammar/frontends/tools/plan.ts';
import { grammarOf } from '../grammar/grammar.ts';
import { Grammar } from '../grammar/index.ts';
import type { ParsedRequest } from '../request/parse/parse-request.ts';
import type { ConstraintSpec } from '../request/request.ts';

/** @throws {GrammarError} */
export function compile(spec: ConstraintSpec): Grammar {
  switch (spec.kind) {
    case 'gbnf':
      return Grammar.fromGbnf(spec.source);
    case 'lark':
      return Grammar.fromLark(spec.source);
    case 'regex':
      return Grammar.fromRegex(spec.flags === undefined ? spec.source : new RegExp(spec.source, spec.flags));
    case 'schema':
      return Grammar.fromJsonSchema(spec.source, { ...NARROW_OPTIONS, ...spec.options });
  }
}

/** All that decides the form of a reply. */
export type ReplySpec = ConstraintSpec | { kind: 'tools'; setup: ToolSetup };

export interface CompiledReply {
  grammar: Grammar;
  /** Present where the reply may hold calls. */
  createParser?: () => ReplyParser;
  plan?: ReplyPlan;
}

export function replySpecOf(request: ParsedRequest, format: ChatFormat): ReplySpec | undefined {
  return request.tools.tools.length > 0
    ? { kind: 'tools', setup: toolSetupOf(request, format) }
    : request.constraint;
}

export function toolSetupOf({ tools, constraint }: ParsedRequest, format: ChatFormat): ToolSetup {
  const answer =
    constraint?.kind === 'schema'
      ? { source: constraint.source, options: { ...NARROW_OPTIONS, ...constraint.options } }
      : undefined;
  return { ...tools, format: tools.format ?? format.toolFormat, answer };
}

/** @throws {GrammarError} */
export function compileReply(spec: ReplySpec): CompiledReply {
  if (spec.kind !== 'tools') return { grammar: compile(spec) };
  const tools = compileTools(spec.setup);
  return {
    grammar: grammarOf(tools.ruleSet, () => tools.diagnostics()),
    createParser: () => tools.createParser(),
    plan: tools.plan,
  };
}
