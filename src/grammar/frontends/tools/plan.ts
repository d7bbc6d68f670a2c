import { grammarError, quote } from '../../ir/diagnostic.ts';
import { formatNamed } from './formats/index.ts';
import { jsonMember, jsonObject } from './json-parts.ts';
import { localAiStyle } from './localai/style.ts';
import { headsOf, RESPONSE, type FormatParts, type Head } from './parts.ts';
import type { ReplyStyle, ToolFormat } from './tool-format.ts';
import type { Tool, ToolSetup } from './types.ts';

/** What one reply may be. The grammar, the parser and the prompt all follow it. */
export interface ReplyPlan extends ReplyStyle {
  callable: readonly Tool[];
  calls: FormatParts;
  opener: Head[];
  /** Whether the opener counts only at the start of the reply. */
  isAnchored: boolean;
  /** Whether the reply may be the answer that fits a schema, with nothing around it. */
  hasPlainAnswer: boolean;
  /** Whether the reply may be `WRAPPED_RESPONSE`. */
  hasWrappedResponse: boolean;
}

export const WRAPPED_RESPONSE = jsonObject(jsonMember('response', RESPONSE));
export const NO_ACTION_ARGUMENTS = jsonObject(jsonMember('message', RESPONSE));

function callableOf({ tools, choice = 'auto' }: ToolSetup): readonly Tool[] {
  if (choice === 'none') return [];
  if (choice === 'auto' || choice === 'required') return tools;
  const name: unknown = choice?.function?.name;
  const named = tools.filter((tool) => tool.function.name === name);
  if (named.length > 0) return named;
  throw grammarError(
    'tool_choice_invalid',
    typeof name === 'string'
      ? `The tool choice names ${quote(name)}, which is not one of the tools.`
      : 'The tool choice must be "auto", "none", "required" or { type: "function", function: { name } }.',
  );
}

function ownStyle(format: ToolFormat): ReplyStyle {
  return {
    format,
    parallel: false,
    prose: format.wrapsText ? undefined : format.isBare ? 'instead' : 'before',
  };
}

/** How calls are written. This needs no tools, so it also serves a history whose tools are no longer offered. */
export function styleOf({ format, localAi, tools }: ToolSetup): ReplyStyle {
  const own = ownStyle(formatNamed(format));
  return localAi ? localAiStyle(localAi, own, tools) : own;
}

/**
 * The tools have been checked.
 * @throws {GrammarError}
 */
export function planReply(setup: ToolSetup): ReplyPlan {
  const { choice = 'auto', answer } = setup;
  const callable = callableOf(setup);
  const style = styleOf(setup);
  const { format } = style;
  // A named choice asks for one call.
  const parallel = typeof choice === 'string' && (setup.parallel ?? style.parallel);
  const calls = format.calls(parallel);
  const opener = headsOf(format.opener ?? calls);
  const plan = {
    format,
    parallel,
    callable,
    calls,
    opener,
    isAnchored: true,
    hasPlainAnswer: false,
    hasWrappedResponse: false,
  };
  if (choice !== 'auto' && choice !== 'none') return plan;
  if (answer) {
    // A JSON answer could begin just as a bare call does.
    const isWrapped = choice === 'auto' && format.isBare === true && answer.options?.as !== 'yaml';
    return { ...plan, hasPlainAnswer: !isWrapped, hasWrappedResponse: isWrapped };
  }
  if (choice === 'none') return { ...plan, prose: 'instead', isAnchored: format.isBare === true };
  const isAnchored = !style.prose || (style.prose === 'instead' && format.isBare === true);
  return { ...style, ...plan, isAnchored, hasWrappedResponse: format.wrapsText === true };
}
