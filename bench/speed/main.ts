import { mkdirSync, writeFileSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { dirname } from 'node:path';
import { Corpora } from '../corpora.ts';
import { Cases } from './cases.ts';
import { drawChart } from './chart.ts';
import { readOptions } from '../read-options.ts';
import { parseOptions, USAGE } from './options.ts';
import { measureGbnf } from './parts/gbnf.ts';
import { measureGrowth } from './parts/growth.ts';
import { measureMemory } from './parts/memory.ts';
import { measureSampling } from './parts/sampling.ts';
import { measureSchemas } from './parts/schemas.ts';
import { measureVocabulary } from './parts/vocabulary.ts';
import { installPeers, PEER_VERSIONS } from './peers.ts';
import { CASE_LIMIT } from './run-process.ts';
import type { EngineName } from './runners.ts';
import { compare } from './summary.ts';

const options = readOptions(parseOptions, USAGE);
const { parts } = options;
const corpora = new Corpora(options.corpora);
installPeers();
const cases = new Cases(corpora);
const engines: EngineName[] = parts.has('chromium')
  ? ['Bridle', 'Bridle, Chromium', 'llguidance']
  : ['Bridle', 'llguidance'];

console.log(`${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0].toFixed(1)}, Node ${process.version}.
${PEER_VERSIONS}.
A mask's time includes accepting the token. Ratios are to llguidance. A case may take ${CASE_LIMIT}.
"Refused" is a constraint that did not compile; "rejected" is a valid output that was not allowed.`);

if (parts.has('schemas')) {
  const xgrammarCount = parts.has('xgrammar') ? options.xgrammarSchemas : 0;
  const groups = await measureSchemas(cases.schemas(options.schemas, options.skip), engines, xgrammarCount);
  if (options.chart) {
    mkdirSync(dirname(options.chart), { recursive: true });
    writeFileSync(options.chart, drawChart(groups.map(compare)));
  }
}
if (parts.has('gbnf')) await measureGbnf(cases, engines, parts.has('xgrammar-gbnf'));
if (parts.has('sampling')) await measureSampling(cases.schemas(options.schemas, options.skip));
if (parts.has('vocabulary')) await measureVocabulary();
if (parts.has('growth')) await measureGrowth(cases);
if (parts.has('memory')) await measureMemory(cases, options.memorySchemas);
