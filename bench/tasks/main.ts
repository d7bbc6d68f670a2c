import { appendFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Corpora } from '../corpora.ts';
import { modelFile } from '../model/files.ts';
import { PEERS } from '../peers.ts';
import { readOptions } from '../read-options.ts';
import { openContender } from './contenders.ts';
import { parseOptions, USAGE } from './options.ts';
import { report, type Answered } from './report.ts';
import { importScorer, type Row } from './scorer.ts';
import { withCodes, withQuotes } from './variants.ts';

const options = readOptions(parseOptions, USAGE);
const allRows = new Corpora(options.corpora).lines<Row>('tasks.jsonl.gz');
const scorer = await importScorer(options.scorer ?? join(options.corpora ?? '', '../tools/score-tasks.mjs'));
const model = options.model ?? (await modelFile(join(PEERS, 'models'), '360M', 'Q8_0')).path;

/** Rows of one schema go together, as they would in a batch, so that each engine can reuse its cache. */
function rowsOf(task: Row['task']): Row[] {
  const keyOf = (row: Row): string => JSON.stringify(row.schema ?? '');
  return allRows
    .filter((row) => row.task === task)
    .slice(...options.rows)
    .sort((a, b) => keyOf(a).localeCompare(keyOf(b)));
}

function asAsked(row: Row): Row {
  if (options.quotes && row.task === 'extract') return withQuotes(row);
  return options.codes && row.task === 'classify' ? withCodes(row) : row;
}

async function measure(name: keyof typeof openContender): Promise<void> {
  const tasks = options.tasks.filter((task) => name !== 'choose' || task === 'classify');
  if (tasks.length === 0) return;
  const contender = await openContender[name](model, scorer, options);
  try {
    for (const task of tasks) {
      const answered: Answered[] = [];
      for (const row of rowsOf(task).map(asAsked)) {
        const reply = await contender.ask(row);
        answered.push({ row, ...reply });
        if (options.answers)
          appendFileSync(options.answers, `${JSON.stringify({ contender: name, id: row.id, ...reply })}\n`);
      }
      console.log(
        `${name}, ${task}: ${answered.length > 0 ? report(answered, scorer) : 'no rows in that range'}`,
      );
    }
  } finally {
    await contender.close();
  }
}

console.log(`${basename(model)}, with 95% intervals in brackets`);
for (const name of options.contenders) {
  await measure(name).catch((error: unknown) => {
    console.error(`${name}: ${(error as Error).message}`);
    process.exitCode = 1;
  });
}
