import { EngineError, type Message } from '../../engine/index.ts';
import { Failure, usageFailure } from '../command/failure.ts';
import { Exit, type ExitCode } from '../command/terminal.ts';
import { withFlags } from '../command/with-flags.ts';
import { printReply } from '../run/reply.ts';
import type { Session } from './session.ts';

/** Has the model answer `message`. A turn that fails or is stopped leaves no trace in the conversation. */
export async function takeTurn(session: Session, message: Message, signal: AbortSignal): Promise<ExitCode> {
  const { engine, terminal, settings, constraint, system, verbose } = session;
  const history = [...session.history, message];
  const messages: Message[] = system ? [{ role: 'system', content: system }, ...history] : history;
  try {
    const { result, exitCode } = await printReply(
      engine,
      { ...settings, ...constraint, messages, signal },
      terminal,
      verbose,
    );
    const toolCalls = result.toolCalls?.filter(({ complete }) => complete) ?? [];
    session.history = [
      ...history,
      { role: 'assistant', content: result.text, ...(toolCalls.length > 0 && { toolCalls }) },
    ];
    return exitCode;
  } catch (error) {
    if (signal.aborted) {
      terminal.stderr.write('Stopped.\n');
      return Exit.Ok;
    }
    const isFull = error instanceof EngineError && error.code === 'prompt_too_long' && history.length > 1;
    throw isFull ? new Failure(`error: ${withFlags(error)} /clear forgets the conversation.`) : error;
  }
}

/** The model goes on once each call of its last reply has a result. */
export async function giveResult(session: Session, content: string, signal: AbortSignal): Promise<ExitCode> {
  const { history } = session;
  const lastReply = history.findLastIndex(({ role }) => role === 'assistant');
  const unanswered = (history[lastReply]?.toolCalls?.length ?? 0) - (history.length - 1 - lastReply);
  if (unanswered <= 0) throw usageFailure('No tool call is waiting for a result.');
  if (unanswered === 1) return takeTurn(session, { role: 'tool', content }, signal);
  history.push({ role: 'tool', content });
  return Exit.Ok;
}
