import { chromium } from '@playwright/test';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { findChromium } from '../../../e2e/support/chromium.ts';
import type { Progress } from '../workload.ts';
import { readCases, readTokenizerText, report } from './serve.ts';
import { ISOLATION } from '../../../src/ui/offline/isolation-headers.ts';

const files = new Map([
  ['/', { type: 'text/html', body: '<!doctype html><title>Bridle benchmark</title>' }],
  ['/page.js', { type: 'text/javascript', body: readFileSync(process.argv[3], 'utf8') }],
  ['/tokenizer.json', { type: 'application/json', body: readTokenizerText() }],
  ['/cases.json', { type: 'application/json', body: JSON.stringify(await readCases()) }],
]);
const server = createServer((request, response) => {
  const file = files.get(request.url ?? '');
  // In an isolated page, the clock ticks every 5 µs instead of every 100.
  response
    .writeHead(file ? 200 : 404, { ...ISOLATION, 'Content-Type': file?.type ?? 'text/plain' })
    .end(file?.body);
});
await once(server.listen(0, '127.0.0.1'), 'listening');

const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const page = await browser.newPage();
  await page.exposeFunction('report', (json: string) => report(JSON.parse(json) as Progress));
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  await page.evaluate("import('/page.js').then((page) => page.run())");
} finally {
  await browser.close();
  server.close();
}
