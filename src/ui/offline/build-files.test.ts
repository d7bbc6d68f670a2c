import { expect, test } from 'vitest';
import { belongsTo } from './build-files.ts';

const PAGE = 'https://example.com/app/index.html?__WB_REVISION__=1';
const SCRIPT = 'https://example.com/app/assets/index-one.js';
const build = { cacheName: '', files: [{ url: PAGE }, { url: SCRIPT }] };
const html = (text) => new Response(text, { headers: { 'Content-Type': 'text/html; charset=utf-8' } });
const pageOf = (hash) => html(`<script type="module" src="./assets/index-${hash}.js"></script>`);

test.each([
  ['its own page', PAGE, pageOf('one'), true],
  ["another build's page", PAGE, pageOf('two'), false],
  ['a sign-in page', PAGE, html('Sign in'), false],
  ['a script', SCRIPT, new Response('export {}'), true],
  ['the page in place of a script', SCRIPT, pageOf('one'), false],
  ['an error', SCRIPT, new Response('Gone', { status: 404 }), false],
])('whether a build keeps %s', async (_, url, response, kept) => {
  expect(await belongsTo(build, url, response)).toBe(kept);
});
