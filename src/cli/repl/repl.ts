import { createInterface } from 'node:readline';
import { reportFailure } from '../command/failure.ts';
import { Exit, type ExitCode } from '../command/terminal.ts';
import { runSlashCommand } from './commands.ts';
import { EntryReader, splitWord, type ReplInput } from './entries.ts';
import type { Session } from './session.ts';
import { giveResult, takeTurn } from './turn.ts';

const LEAVING = ['/bye', '/exit', '/quit'];

/** Chats until `/bye` or the end of input. A script, unlike a person, learns of any fault by the exit code. */
export async function repl(session: Session): Promise<ExitCode> {
  const { terminal } = session;
  const { stdin, stderr } = terminal;
  const isInteractive = Boolean(stdin.isTTY);
  const lines = createInterface({
    input: stdin,
    output: isInteractive ? stderr : undefined,
    crlfDelay: Infinity,
  });
  const entries = new EntryReader();
  let turn: AbortController | undefined;
  let isClosed = false;
  let hasFailed = false;

  function prompt(): void {
    if (!isInteractive || isClosed) return;
    lines.setPrompt(entries.isOpen ? '... ' : '>>> ');
    lines.prompt();
  }

  lines.on('close', () => (isClosed = true));
  lines.on('SIGINT', () => {
    if (turn) return turn.abort();
    entries.discard();
    // To the end of the line, then delete it.
    lines.write(null, { ctrl: true, name: 'e' });
    lines.write(null, { ctrl: true, name: 'u' });
    stderr.write('\nCtrl+D or /bye leaves.\n');
    prompt();
  });

  if (isInteractive) stderr.write('Send a message, or /? for help.\n');
  prompt();
  for await (const line of lines) {
    const entry = entries.push(line.replace(/^\ufeff/, ''));
    if (entry?.isCommand && LEAVING.includes(entry.text.trim())) break;
    if (entry?.text.trim()) {
      turn = new AbortController();
      const exitCode = await handle(session, entry, turn.signal).catch((error) =>
        reportFailure(error, terminal),
      );
      hasFailed ||= exitCode !== Exit.Ok;
      turn = undefined;
    }
    prompt();
  }
  // Ctrl+D leaves the cursor after the prompt.
  if (isInteractive && isClosed) stderr.write('\n');
  lines.close();
  // A pipe that its writer holds open would keep the process alive after /bye.
  stdin.destroy();
  entries.end();
  return hasFailed && !isInteractive ? Exit.Failed : Exit.Ok;
}

async function handle(
  session: Session,
  { text, isCommand }: ReplInput,
  signal: AbortSignal,
): Promise<ExitCode> {
  if (!isCommand) return takeTurn(session, { role: 'user', content: text }, signal);
  const [name, rest] = splitWord(text);
  if (name === '/result') return giveResult(session, rest, signal);
  session.terminal.stderr.write(`${await runSlashCommand(session, name, rest)}\n`);
  return Exit.Ok;
}
