import { GrammarError, type Diagnostic } from '../../grammar/ir/diagnostic.ts';
import { EngineError, messageOf, type EngineErrorCode } from '../../request/engine-error.ts';
import { OverruledError } from '../../request/overruled.ts';
import { WordedError, wordingOf, type Path, type Wording } from '../../request/wording.ts';

/** A value or an error as plain data. A thrown error would lose its class and fields in Comlink. */
export type Outcome<T> =
  | { kind: 'value'; value: T }
  | { kind: 'grammar-error'; diagnostics: Diagnostic[] }
  | {
      kind: 'overruled-error';
      code: OverruledError['code'];
      wording: Wording;
      pointer: string;
      wanted: string;
    }
  | { kind: 'engine-error'; code: EngineErrorCode; wording: Wording; path?: Path };

export async function outcomeOf<T>(work: () => Promise<T>): Promise<Outcome<T>> {
  try {
    return { kind: 'value', value: await work() };
  } catch (error) {
    if (error instanceof GrammarError) return { kind: 'grammar-error', diagnostics: error.diagnostics };
    if (error instanceof OverruledError) {
      const { code, wording, pointer, wanted } = error;
      return { kind: 'overruled-error', code, wording, pointer, wanted };
    }
    if (error instanceof EngineError)
      return { kind: 'engine-error', code: error.code, wording: wordingOf(error), path: error.path };
    const message = `The worker failed (${messageOf(error)}). Try again; if it recurs, make the request smaller.`;
    return { kind: 'engine-error', code: 'worker_failed', wording: [message] };
  }
}

export function unwrap<T>(outcome: Outcome<T>): T {
  if (outcome.kind === 'grammar-error') throw new GrammarError(outcome.diagnostics);
  if (outcome.kind === 'overruled-error') throw new OverruledError(outcome.code, outcome.wording, outcome);
  if (outcome.kind === 'engine-error') throw new WordedError(outcome.code, outcome.wording, outcome.path);
  return outcome.value;
}
