import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { readRows } from '../../src/engine/index.ts';
import { checkGbnf } from '../../src/grammar/index.ts';
import { parseDocument } from '../../src/ui/workspace/document.ts';
import { checkCss, checkHtml } from './testing/elements.ts';
import { pages, ROOT } from './testing/markdown.ts';
import { checkStatedResults, typeChecker } from './testing/scripts.ts';
import { checkScript, checkTranscript } from './testing/shell.ts';

/** An `output` block records the prompt or the answer of a real model, which would take too long to repeat here. */
const samples = pages.flatMap((page) => page.samples).filter(({ lang }) => lang !== 'output');

const IMPORT = "import { Grammar } from 'bridle/grammar';\n";
const FAULTY = [
  ['ts', "await engine.generate({ grammer: '' });", /grammer/],
  ['ts', "import { Missing } from 'bridle';", /no exported member/],
  ['ts', `${IMPORT}Grammar.fromRegex('a').accepts('b'); // true`, /false to be true/],
  ['ts src/grammar/index.ts', 'export const missing = 1;', /to contain/],
  ['sh', 'bridle run MODEL --grammer x', /unknown option/],
  ['sh', 'bridle run MODEL --regex "("', /group/],
  ['sh', 'bridle check missing.gbnf', /missing\.gbnf/],
  ['sh', 'npm run missing', /missing/],
  ['sh', 'npm install bridle', /bridle/],
  ['sh', 'npm install --prefix /tmp/peer node-llama-cpp@1.0.0', /to be 'node-llama-cpp@/],
  ['sh', 'npx vitest run missing', /missing/],
  ['sh', 'ls', /not found/],
  ['sh', `curl http://host/completion -d '{"prompt": "a", "grammar": "root ::= b"}'`, /not defined/],
  ['console', `$ echo 'root ::= "a"' > a.gbnf\n$ bridle sample a.gbnf\nb`, /'a' to be 'b'/],
  ['gbnf', 'root ::= missing', /to deeply equal/],
  ['json', '{"format": "bridle-workspace", "version": 99}', /newer/],
  ['csv', 'a,b\n1,2,3', /Line 2/],
  ['html', '<bridle-editor prompt="a"></bridle-editor>', /prompt/],
  ['html', '<bridle-editor regex="("></bridle-editor>', /to deeply equal/],
  ['css', 'bridle-editor::part(output) {}', /output/],
  ['text', 'Anything', /default-src/],
  ['text', 'a | b |\nab | c |', /to be 1/],
  ['python', 'print(1)', /Nothing checks/],
];

let typeFaults;
beforeAll(() => {
  const all = [...samples, ...FAULTY.map(([lang, text]) => ({ lang, text }))];
  typeFaults = typeChecker(all.filter(({ lang }) => lang === 'ts').map(({ text }) => text));
});

const CHECKS = {
  ts(text: string) {
    expect.assert(typeFaults(text).length === 0, typeFaults(text).join('\n'));
    checkStatedResults(text);
  },
  sh: checkScript,
  console: checkTranscript,
  html: checkHtml,
  css: checkCss,
  gbnf: (text: string) => expect(checkGbnf(text)).toEqual([]),
  json: parseDocument,
  csv: readRows,
  text(text: string) {
    // The browser tests read this policy from the page, and generate under it: see e2e/element/fixtures.ts.
    if (!text.includes('|')) return expect(text).toMatch(/^default-src/);
    const barsOfLines = text.split('\n').map((line) => line.replace(/[^|]/g, ' '));
    expect(new Set(barsOfLines).size).toBe(1);
  },
};

async function check(lang: string, text: string) {
  const [, quoted] = lang?.split(' ') ?? [];
  if (quoted) return expect(readFileSync(join(ROOT, quoted), 'utf8')).toContain(text);
  if (!(lang in CHECKS)) throw new Error(`Nothing checks a block of the kind "${lang}".`);
  await CHECKS[lang](text);
}

test.each(samples)('$name ($lang) holds', ({ lang, text }) => check(lang, text));

test.each(FAULTY)('a faulty %s sample is caught: %j', (lang, text, fault) =>
  expect(check(lang, text)).rejects.toThrow(fault),
);
