import { GrammarError } from '../diagnostic.ts';

/** The result, or the refusal. Any other error is thrown on. */
export function attempt<Result>(action: () => Result): Result | GrammarError {
  try {
    return action();
  } catch (error) {
    if (error instanceof GrammarError) return error;
    throw error;
  }
}

/** Fails if nothing is refused. */
export function errorOf(action: () => unknown): GrammarError {
  const outcome = attempt(action);
  if (outcome instanceof GrammarError) return outcome;
  throw new Error('Nothing was refused.');
}
