import { isError, locate, type Diagnostic } from '../../ir/diagnostic.ts';
import type { Rule } from '../../ir/expression.ts';
import { isStackOverflow, LIMITS, stackLimitError } from '../../ir/limits.ts';
import { Findings } from './findings.ts';
import { checkLlamaCounts } from './llama-counts.ts';
import { checkLlamaRecursion } from './llama-recursion.ts';
import { otherNotation } from './other-notations.ts';
import { readRules } from './read-rules.ts';

export interface GbnfReading {
  /** Absent when a diagnostic is an error. */
  root?: Rule;
  diagnostics: Diagnostic[];
}

/** Read as UTF-8, such a file has a NUL beside each of its first letters. */
function isUtf16(source: string): boolean {
  return source.slice(0, 10).split('\0').length > 4 && !source.includes('::=');
}

/** Finds input that is not worth parsing. */
function screen(source: unknown): Findings {
  const findings = new Findings();
  if (typeof source !== 'string') {
    findings.add('source_not_text', { from: 0, to: 0 }, source === null ? 'null' : typeof source);
    return findings;
  }
  if (source.length > LIMITS.sourceLength) findings.add('limit_source', { from: 0, to: 0 });
  else if (isUtf16(source))
    findings.add('syntax_unexpected', { from: source.indexOf('\0'), to: source.indexOf('\0') + 1 }, '\0');
  return findings;
}

/** Never throws on bad input. */
export function readGbnf(source: string, rootName: string): GbnfReading {
  try {
    return read(source, rootName);
  } catch (error) {
    if (isStackOverflow(error)) return { diagnostics: stackLimitError().diagnostics };
    throw error;
  }
}

function read(source: string, rootName: string): GbnfReading {
  const refusal = screen(source).all;
  if (refusal.length > 0) return { diagnostics: locate(refusal, typeof source === 'string' ? source : '') };

  const { definitions, defined, root, findings, isRefused } = readRules(source, rootName);
  if (isRefused) return { diagnostics: locate(findings.all, source) };

  if (source.startsWith('\ufeff')) findings.add('llama_byte_order_mark', { from: 0, to: 1 });
  for (const { rule, span } of definitions) {
    if (rule.name.includes('_')) findings.add('llama_underscore', span, rule.name);
  }
  checkLlamaCounts(definitions, source, findings);
  checkLlamaRecursion(defined, findings);

  const diagnostics = locate((otherNotation(source, findings.all) ?? findings).all, source);
  return diagnostics.some(isError) ? { diagnostics } : { root, diagnostics };
}
