import { EngineError } from '../../request/engine-error.ts';
import { GrammarError } from '../../grammar/ir/diagnostic.ts';
import { Exit, type ExitCode, type Terminal } from './terminal.ts';
import { withFlags } from './with-flags.ts';

/** A fault in what the user gave. Its message is printed as it is. */
export class Failure extends Error {
  readonly exitCode: ExitCode;

  constructor(message: string, exitCode: ExitCode = Exit.Failed) {
    super(message);
    this.exitCode = exitCode;
  }
}

export function usageFailure(message: string): Failure {
  return new Failure(`error: ${message}`, Exit.Usage);
}

/** Prints an error that the user can act on. Any other is a bug, and is thrown on with its stack. */
export function reportFailure(error: unknown, { stderr }: Terminal): ExitCode {
  if (error instanceof Failure) {
    stderr.write(`${error.message}\n`);
    return error.exitCode;
  }
  if (!(error instanceof EngineError || error instanceof GrammarError)) throw error;
  stderr.write(`error: ${withFlags(error)}\n`);
  return Exit.Failed;
}
