import { chromium } from '@playwright/test';
import { parseArgs } from 'node:util';
import { findChromium } from '../../e2e/support/chromium.ts';
import { engineOn, isModelWorker, modelWorkers } from '../../e2e/support/page-engine.ts';
import { startSite } from '../../e2e/support/site.ts';
import { TEST_MODEL } from '../../src/hub/catalogue.ts';
import { openMemoryMeter, type Memory } from './memory.ts';
import { trialAt } from './requests.ts';
import { runTrial } from './run-trial.ts';

const READINGS = 10;
/** Of the page's and the worker's memory together, between the first reading and the last. */
const ALLOWED_GROWTH_BYTES = 16e6;

const count = Number(
  parseArgs({ options: { requests: { type: 'string', default: '500' } } }).values.requests,
);
if (!(count > 0 && count % READINGS === 0)) {
  console.error(`--requests takes a multiple of ${READINGS}.`);
  process.exit(2);
}

const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);
const totalOf = ({ pageHeap, workerHeap, workerWasm }: Memory): number => pageHeap + workerHeap + workerWasm;

const site = await startSite();
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const page = await browser.newPage({ serviceWorkers: 'block' });
  await page.goto(site.url);
  const loading = engineOn(page, { model: TEST_MODEL, hub: '/hub/', contextSize: 512 });
  const worker = await page.waitForEvent('worker', isModelWorker);
  const measure = await openMemoryMeter(page, worker);
  const engine = await loading;

  const totals: number[] = [];
  const tally = new Map<string, number>();
  const faults: string[] = [];
  console.log('Requests\tPage heap (MB)\tWorker heap (MB)\tWorker wasm (MB)');
  for (let n = 0; n < count; n++) {
    const trial = trialAt(n);
    const label = `${trial.kind}, ${trial.manner}`;
    tally.set(label, (tally.get(label) ?? 0) + 1);
    const fault = await runTrial(engine, trial);
    if (fault) faults.push(`Request ${n} (${label}) ${fault}`);
    if ((n + 1) % (count / READINGS) > 0) continue;
    const memory = await measure();
    totals.push(totalOf(memory));
    console.log([n + 1, ...Object.values(memory).map(megabytes)].join('\t'));
  }

  const growth = totals[READINGS - 1] - totals[0];
  if (!(growth <= ALLOWED_GROWTH_BYTES)) faults.push('Memory is not flat');
  if (modelWorkers(page).some((other) => other !== worker)) faults.push('The worker was replaced');
  for (const [label, times] of [...tally].sort()) console.log(`${label}: ${times}`);
  console.log(`Growth since the first reading: ${megabytes(growth)} MB, in Chromium ${browser.version()}`);
  console.log(faults.join('\n') || 'Every output was valid, and every other request ended as it should.');
  process.exitCode = faults.length > 0 ? 1 : 0;
} finally {
  await browser.close();
  site.stop();
}
