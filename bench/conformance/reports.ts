import { Grammar, GrammarError, type ToolOptions } from '../../src/grammar/index.ts';
import type { Tool } from '../../src/grammar/frontends/tools/index.ts';
import { attempt } from '../../src/grammar/ir/testing/refusal.ts';
import type { ClientRequest, Corpora, Report } from '../corpora.ts';
import { requestSuite } from './client-requests.ts';
import { misjudged, runSuite, type Suite } from './suite.ts';

const READERS: Record<string, (input: string, options?: object) => Grammar> = {
  gbnf: (input) => Grammar.fromGbnf(input),
  regex: (input) => Grammar.fromRegex(input),
  schema: (input) => Grammar.fromJsonSchema(input),
  tools: (input, options) => Grammar.fromTools(JSON.parse(input) as Tool[], options as ToolOptions),
};

/** `warn` reads "that `name` can never be written", and the warning must hold those words. */
function missingWarning({ diagnostics }: Grammar, warn: string): string | undefined {
  const [, name, predicate] = /^that (`.*`) (.*)$/.exec(warn) ?? ['', warn, warn];
  const isTold = diagnostics.some(
    ({ severity, message }) =>
      severity === 'warning' && message.includes(name) && message.includes(predicate),
  );
  return isTold ? undefined : `does not warn ${warn}`;
}

function reportFault({
  kind,
  input,
  options,
  expect,
  accept,
  reject,
  errorLine,
  warn,
}: Report): string | undefined {
  const grammar = attempt(() => READERS[kind](input, options));
  if (!(grammar instanceof GrammarError)) {
    if (expect === 'error') return 'is not refused';
    return misjudged(grammar, accept, reject) ?? (warn && missingWarning(grammar, warn));
  }
  if (expect === 'ok') return grammar.message;
  const { line } = grammar.diagnostics[0];
  return errorLine === undefined || line === errorLine ? undefined : `blames line ${line}, not ${errorLine}`;
}

function suitesByKind(file: string, reports: Report[]): Suite[] {
  return [...new Set(reports.map(({ kind }) => kind))].map((kind) => {
    const rows = reports.filter((report) => report.kind === kind);
    return runSuite(`${file}, ${kind}`, rows, ({ id }) => id, reportFault);
  });
}

export function reportSuites(corpora: Corpora): Suite[] {
  return suitesByKind('reports.jsonl', corpora.lines<Report>('reports.jsonl'));
}

export async function clientSuites(corpora: Corpora): Promise<Suite[]> {
  const file = 'client-reports.jsonl';
  const rows = corpora.lines<Report | ClientRequest>(file);
  const requests = rows.filter((row) => 'path' in row);
  const reports = rows.filter((row) => 'input' in row);
  return [...suitesByKind(file, reports), await requestSuite(`${file}, request`, requests)];
}
