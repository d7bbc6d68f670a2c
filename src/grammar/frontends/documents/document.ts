import { GrammarError, locate, type Diagnostic } from '../../ir/diagnostic.ts';
import type { Span } from '../../ir/expression.ts';

/** A schema or a list of tools, as the user wrote it in JSON or YAML. */
export interface Document {
  text: string;
  /** The same data as JSON text, with the same order of keys and the same digits. */
  json: string;
  /** Where a JSON pointer leads in `text`: the key, if it has one, or else the nearest thing that exists. */
  spanOf(pointer: string): Span | undefined;
}

/** Whatever starts as JSON does is held to JSON's stricter rules, so that a slip in it is not read as something else. */
export function isYaml(text: string): boolean {
  return !/^\s*([{["/]|(true|false)?\s*$)/.test(text) || /^\s*"[^"\n]*"[ \t]*:/.test(text);
}

/** Moves diagnostics about the document's data to their places in its text. */
export function placeIn(document: Document, diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const findings = diagnostics.map(({ severity, code, message, pointer }) => {
    return { severity, code, message, pointer, span: document.spanOf(pointer ?? '') };
  });
  return locate(findings, document.text);
}

/** Runs `work` on the document's data, and places the faults that it throws. */
export function placingFaults<T>(document: Document, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof GrammarError ? new GrammarError(placeIn(document, error.diagnostics)) : error;
  }
}
