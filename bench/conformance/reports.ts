import { Grammar, GrammarError } from '../../src/grammar/index.ts';
import { attempt } from '../../src/grammar/ir/testing/refusal.ts';
import type { Corpora, Report } from '../corpora.ts';
import { misjudged, runSuite, type Suite } from './suite.ts';

const READERS: Record<string, (input: string) => Grammar> = {
  gbnf: (input) => Grammar.fromGbnf(input),
  regex: (input) => Grammar.fromRegex(input),
  schema: (input) => Grammar.fromJsonSchema(input),
};

function reportFault({ kind, input, expect, accept, reject, errorLine }: Report): string | undefined {
  const grammar = attempt(() => READERS[kind](input));
  if (!(grammar instanceof GrammarError))
    return expect === 'error' ? 'is not refused' : misjudged(grammar, accept, reject);
  if (expect === 'ok') return grammar.message;
  const { line } = grammar.diagnostics[0];
  return errorLine === undefined || line === errorLine ? undefined : `blames line ${line}, not ${errorLine}`;
}

export function reportSuites(corpora: Corpora): Suite[] {
  const reports = corpora.lines<Report>('reports.jsonl');
  return Object.keys(READERS).map((kind) => {
    const rows = reports.filter((report) => report.kind === kind);
    return runSuite(`reports.jsonl, ${kind}`, rows, ({ id }) => id, reportFault);
  });
}
