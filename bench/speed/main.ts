import { parseArgs } from 'node:util';
import { Corpora } from '../corpora.ts';
import { Cases } from './cases.ts';
import { installPeers } from './peers.ts';
import { printComparison } from './report.ts';
import { runEach } from './runners.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { schemas: { type: 'string', default: '600' }, only: { type: 'string', default: 'schemas,gbnf' } },
});
const parts = values.only.split(',');
const corpora = new Corpora(positionals[0]);
installPeers();
const cases = new Cases(corpora);

if (parts.includes('schemas')) {
  const schemas = cases.schemas(Number(values.schemas));
  printComparison(`${schemas.length} schemas`, await runEach(['Bridle', 'llguidance'], schemas));
}
if (parts.includes('gbnf')) {
  printComparison('json.gbnf', await runEach(['Bridle', 'llguidance'], [cases.jsonGbnf()]));
  const grammars = cases.grammars().filter(({ instances }) => instances.length > 0);
  printComparison(`${grammars.length} grammars`, await runEach(['Bridle', 'llguidance'], grammars));
}
