import { SOURCE_TO_COME } from '../../grammar/frontends/json-schema/options.ts';
import { Matcher, type Vocabulary } from '../../grammar/index.ts';
import { formatDiagnostic, formatDiagnostics } from '../command/code-frame.ts';
import { Failure, reportFailure } from '../command/failure.ts';
import { readSource, type Source } from '../command/files.ts';
import type { ReadOptions } from '../command/options.ts';
import { Exit, type ExitCode, type Terminal } from '../command/terminal.ts';
import { findMismatch } from './mismatch.ts';
import { compileSource, locatingFaults, readGrammarSource } from './read-grammar.ts';

interface CheckOptions extends ReadOptions {
  text?: string;
  textFile?: string;
  vocab?: string;
}

export async function check(paths: string[], options: CheckOptions, terminal: Terminal): Promise<ExitCode> {
  const vocabulary =
    options.vocab === undefined
      ? undefined
      : await (await import('./read-vocabulary.ts')).readVocabulary(options.vocab, terminal);
  let candidate = options.text === undefined ? undefined : { name: '--text', text: options.text };
  if (options.textFile !== undefined) candidate = await readSource(options.textFile, terminal);

  let exitCode: ExitCode = Exit.Ok;
  for (const path of paths) {
    try {
      const source = await readGrammarSource(path, terminal);
      checkSource(source, { ...options, vocabulary, candidate }, terminal);
      terminal.stdout.write(`${source.name}: ok${candidate ? ', and the text matches' : ''}\n`);
    } catch (error) {
      exitCode = reportFailure(error, terminal);
    }
  }
  return exitCode;
}

function checkSource(
  source: Source,
  { vocabulary, candidate, ...options }: ReadOptions & { vocabulary?: Vocabulary; candidate?: Source },
  { stderr }: Terminal,
): void {
  // A schema can be checked without the text that it quotes, but a text cannot.
  const grammar = compileSource(source, { ...(!candidate && { source: SOURCE_TO_COME }), ...options });
  if (grammar.diagnostics.length > 0) stderr.write(`${formatDiagnostics(source, grammar.diagnostics)}\n`);
  if (vocabulary) locatingFaults(source, () => new Matcher(grammar, vocabulary).mask());
  if (!candidate) return;

  const mismatch = locatingFaults(source, () => findMismatch(grammar, candidate.text, vocabulary));
  if (!mismatch) return;
  const message = `The text does not match ${source.name}: ${mismatch.message}`;
  throw new Failure(formatDiagnostic(candidate, { ...mismatch, message }));
}
