import { fstatSync } from 'node:fs';
import type { GenerateRequest, Message } from '../../engine/index.ts';
import { parseRequest } from '../../request/parse/parse-request.ts';
import type { BatchOptions } from '../batch/options.ts';
import { usageFailure } from '../command/failure.ts';
import { readSource } from '../command/files.ts';
import type { ExitCode, Terminal } from '../command/terminal.ts';
import { repl } from '../repl/repl.ts';
import { constraintOfFlags, toolsOfFlags } from './constraint.ts';
import { readModelFile } from './model-file.ts';
import { openEngine } from './open-engine.ts';
import type { ConstraintOptions, ModelOptions } from './options.ts';
import { printReply } from './reply.ts';
import { settingsOfFlags } from './settings.ts';

interface RunOptions extends ModelOptions, ConstraintOptions, BatchOptions {
  prompt?: string;
  file?: string;
  systemPrompt?: string;
  raw?: boolean;
  verbose?: boolean;
}

export async function run(
  model: string,
  words: string[],
  options: RunOptions,
  terminal: Terminal,
): Promise<ExitCode> {
  const { systemPrompt: system, raw, verbose, input } = options;
  refuseStrayFlags(options);
  const modelFile = await readModelFile(options.localAi, terminal);
  const constraint = await constraintOfFlags(options, terminal);
  const settings = {
    ...modelFile.settings,
    ...settingsOfFlags(options),
    ...(await toolsOfFlags(options, terminal)),
    ...(options.source !== undefined && { source: options.source }),
  };
  const prompt = await readPrompt(words, options, terminal);
  if (raw && prompt === undefined) throw usageFailure('--raw needs a prompt to continue.');

  const messages: Message[] = system ? [{ role: 'system', content: system }] : [];
  messages.push({ role: 'user', content: prompt ?? '' });
  const request: GenerateRequest = {
    ...settings,
    ...constraint,
    ...(raw ? { completion: prompt } : { messages }),
  };
  // Settings that do not go together are refused before the wait for the model.
  parseRequest(request);

  const modelOptions = { ctxSize: modelFile.contextSize, ...options };
  if (input !== undefined) {
    if (prompt === undefined)
      throw usageFailure("--input needs a prompt, such as 'Which city is named? {Text}'.");
    return (await import('../batch/batch.ts')).batch(model, request, { ...modelOptions, input }, terminal);
  }

  const engine = await openEngine(model, modelOptions, terminal);
  try {
    if (prompt !== undefined) return (await printReply(engine, request, terminal, verbose)).exitCode;
    return await repl({ engine, terminal, options, settings, constraint, system, verbose, history: [] });
  } finally {
    await engine.dispose();
  }
}

function refuseStrayFlags(options: RunOptions): void {
  const needs = (needed: 'input' | 'server', names: (keyof BatchOptions)[]): void => {
    const stray = options[needed] === undefined && names.find((name) => options[name] !== undefined);
    if (stray) throw usageFailure(`--${stray.replace('Kind', '-kind')} needs --${needed}.`);
  };
  needs('input', ['output', 'choices', 'calibrate', 'expected', 'server']);
  needs('server', ['serverKind', 'parallel']);
  if (options.input === '-' && options.file === '-')
    throw usageFailure('--input and --file cannot both be -.');
}

async function readPrompt(
  words: string[],
  options: RunOptions,
  terminal: Terminal,
): Promise<string | undefined> {
  if (words.length > 0 && options.prompt !== undefined) {
    throw usageFailure(`There are two prompts: --prompt, and "${words.join(' ')}". Put a prompt in quotes.`);
  }
  const typed = words.length > 0 ? words.join(' ') : options.prompt;
  if (options.file === undefined) {
    if (typed !== undefined && options.input === undefined) warnOfUnreadInput(terminal);
    return typed;
  }
  const { text } = await readSource(options.file, terminal);
  const fromFile = text.replaceAll('\r\n', '\n').replace(/\n$/, '');
  return typed === undefined ? fromFile : `${fromFile}\n\n${typed}`;
}

/** Ollama joins piped input to the prompt. Doing so would hang under a parent that holds the pipe open. */
function warnOfUnreadInput({ stdin, stderr }: Terminal): void {
  if (stdin.fd === undefined || stdin.readableEnded) return;
  const input = fstatSync(stdin.fd);
  if (input.isFIFO() || input.isFile()) {
    stderr.write('warning: Standard input is not read. Add --file - to put it before the prompt.\n');
  }
}
