import type { ChatFormat } from './chat-format.ts';
import type { Rendered } from './chat-template.ts';
import type { Message } from '../../request/message.ts';
import { phaseAfter, type ReasoningPhase } from './reasoning-style.ts';
import type { Fits } from './outline/write-outline.ts';
import { showSchema } from './show-schema.ts';
import { field, invalidRequest, WordedError, words } from '../../request/wording.ts';
import { EngineError } from '../../request/engine-error.ts';
import { toolSetupOf } from '../compile-reply.ts';
import type { ParsedRequest } from '../../request/parse/parse-request.ts';

export interface Prompt {
  tokens: number[];
  phase: ReasoningPhase;
}

/** A long text is first counted in pieces of this many characters. */
const PIECE_LENGTH = 4096;

/** A note with more characters than this for each token that it may take is not tokenised to make sure. */
const LONGEST_MEAN_TOKEN = 8;

/** Tokenising megabytes takes seconds, so a prompt that is far too long is refused from its start alone. */
function refuseFarTooLong(
  parts: readonly (string | number)[],
  format: ChatFormat,
  contextSize: number,
): void {
  // Each cut between pieces may add a few tokens.
  const most = 2 * contextSize + PIECE_LENGTH / 8;
  const text = parts.filter((part) => typeof part === 'string').join(' ');
  if (text.length < 4 * most) return;
  for (let at = 0, count = 0; at < text.length; at += PIECE_LENGTH) {
    count += format.tokensOf(text.slice(at, at + PIECE_LENGTH)).length;
    if (count > most) throw promptTooLong(`over ${contextSize}`, contextSize);
  }
}

export function promptTooLong(tokens: number | string, contextSize: number): EngineError {
  return new WordedError(
    'prompt_too_long',
    words`The prompt has ${tokens} tokens, which leaves no room for a reply in a context of ${contextSize}. Shorten it, or raise ${field('contextSize')}.`,
  );
}

export function promptOf(request: ParsedRequest, format: ChatFormat, contextSize: number): Prompt {
  if (request.completion) {
    refuseFarTooLong(request.completion, format, contextSize);
    return rawPrompt(request.completion, request.thinking, format);
  }
  const { text, phase } = renderConversation(request, format, contextSize);
  refuseFarTooLong([text], format, contextSize);
  const tokens = format.tokensOf(text);
  if (tokens.length === 0) {
    throw new EngineError('template_failed', "The model's chat template made no tokens of these messages.");
  }
  return { tokens, phase };
}

/** What is said of a schema, tools or choices may take half of the context. */
export function roomForNotes(format: ChatFormat, contextSize: number): Fits {
  const most = contextSize / 2;
  return (note) => note.length <= most * LONGEST_MEAN_TOKEN && format.tokensOf(note).length <= most;
}

/** Its text is quoted, as `ChatFormat.render` leaves it. */
export function renderConversation(
  request: ParsedRequest,
  format: ChatFormat,
  contextSize: number,
): Rendered {
  const fits = roomForNotes(format, contextSize);
  const messages = messagesOf(request, fits, asksByMeaning(request, format));
  const speaksOfTools =
    request.tools.tools.length > 0 || messages.some(({ role, toolCalls }) => role === 'tool' || toolCalls);
  const setup = speaksOfTools ? toolSetupOf(request, format) : undefined;
  if (!request.prefill) return format.render(messages, request.thinking, setup, fits);
  // An answer that has begun is past any reasoning.
  return {
    text: format.render(messages, false, setup, fits).text + format.quote(request.prefill),
    phase: 'after',
  };
}

/** Whether a schema's codes are kept from the model, and chosen by what they stand for. */
export function asksByMeaning(request: ParsedRequest, { looksUpCodes }: ChatFormat): boolean {
  const { showSchema: isShown, completion, prefill, tools, triggers } = request;
  return !looksUpCodes && isShown && !completion && !prefill && tools.tools.length + triggers.length === 0;
}

function messagesOf(
  { messages, constraint, tools, showSchema: isShown }: ParsedRequest,
  fits: Fits,
  hidesCodes: boolean,
): Message[] {
  const choice = tools.tools.length > 0 ? tools.choice : 'none';
  const mayAnswer = choice === 'none' || choice === 'auto';
  if (constraint?.kind !== 'schema' || !isShown || !mayAnswer) return messages;
  return showSchema(messages, constraint.source, constraint.options, {
    mayCallTools: choice === 'auto',
    fits,
    hidesCodes,
  });
}

function rawPrompt(parts: readonly (string | number)[], thinking: boolean, format: ChatFormat): Prompt {
  const given = parts.flatMap((part) => (typeof part === 'string' ? format.tokensOf(part) : [part]));
  format.checkIds('completion', given);
  // Ids are taken as they are, so that a caller can have exactly the prompt that it wants.
  const tokens = typeof parts[0] === 'string' ? format.withBos(given) : given;
  if (tokens.length === 0)
    throw invalidRequest(words`${field('completion')} is empty, and this model has no token to start from.`);
  const style = thinking ? format.reasoningStyle : undefined;
  return { tokens, phase: style ? phaseAfter(format.textOf(tokens), style) : 'after' };
}
