import { parseArgs } from 'node:util';
import { Corpora } from '../corpora.ts';
import { conversationSuites } from './conversations.ts';
import { engineDefaultSuites } from './engine-defaults.ts';
import { exportSuites } from './export.ts';
import { gbnfSuites } from './gbnf.ts';
import { clientSuites, reportSuites } from './reports.ts';
import { schemaSuites } from './schemas.ts';
import { tokenizerSuites } from './tokenizers.ts';
import { toolSuites } from './tools.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    verbose: { type: 'boolean' },
    only: { type: 'string', multiple: true },
    schemas: { type: 'string' },
  },
});
const corpora = new Corpora(
  positionals[0],
  values.schemas === undefined ? undefined : Number(values.schemas),
);

const PARTS = {
  gbnf: gbnfSuites,
  reports: reportSuites,
  clients: clientSuites,
  schemas: schemaSuites,
  engine: engineDefaultSuites,
  export: exportSuites,
  tools: toolSuites,
  conversations: conversationSuites,
  tokenizers: tokenizerSuites,
};

for (const part of values.only ?? Object.keys(PARTS)) {
  if (!Object.hasOwn(PARTS, part)) throw new Error(`--only takes one of ${Object.keys(PARTS).join(', ')}.`);
  const suitesOf = PARTS[part as keyof typeof PARTS];
  for (const { name, total, misses, required, unsound = [], notes = [] } of await suitesOf(corpora)) {
    const right = total - misses.length;
    const passed = total > 0 && right >= required * total && unsound.length === 0;
    const share = ((100 * right) / total).toFixed(1);
    console.log(
      `${passed ? 'ok  ' : 'FAIL'} ${name}: ${right} of ${total} (${share}%; ${100 * required}% required)`,
    );
    for (const line of [...notes, ...unsound, ...(values.verbose || !passed ? misses : [])])
      console.log(`       ${line}`);
    if (!passed) process.exitCode = 1;
  }
}
