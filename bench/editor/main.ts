// Times a keystroke to its squiggle on a 500-line grammar, in the built page. See docs/measurements.md.
import { chromium } from '@playwright/test';
import { findChromium } from '../../e2e/support/chromium.ts';
import { startSite } from '../../e2e/support/site.ts';

const LINES = 500;
const FAULTS = 50;
const REST_MS = 300;

function longGrammar(): string {
  const rules = Array.from({ length: LINES - 2 }, (_, n) => {
    return `rule-${n} ::= "key ${n}: " [a-zA-Z0-9]{1,20} ("," [0-9]+)* | "(" rule-${n + 1} ")"`;
  });
  return ['root ::= rule-0', ...rules, `rule-${LINES - 2} ::= "end" `].join('\n');
}

/** In the page: from the next key to the first frame that has a squiggle. */
function timeNextFault(editor: Element): { milliseconds: Promise<number> } {
  const milliseconds = new Promise<number>((resolve) => {
    let start = 0;
    addEventListener('keydown', ({ timeStamp }) => (start = timeStamp), { once: true, capture: true });
    const observer = new MutationObserver(() => {
      if (!editor.querySelector('.cm-lintRange-error')) return;
      observer.disconnect();
      requestAnimationFrame(() => resolve(performance.now() - start));
    });
    observer.observe(editor, { subtree: true, childList: true });
  });
  return { milliseconds };
}

const site = await startSite();
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const page = await browser.newPage();
  await page.goto(site.url);
  const editor = page.getByRole('textbox', { name: 'Grammar' });
  await editor.fill(longGrammar());
  await editor.press('Control+End');
  await page.getByText(`${LINES} rules`).waitFor();

  const times: number[] = [];
  while (times.length < FAULTS) {
    await page.waitForTimeout(REST_MS);
    const timing = await editor.evaluateHandle(timeNextFault);
    await page.keyboard.press('x');
    times.push(await timing.evaluate(({ milliseconds }) => milliseconds));
    await page.keyboard.press('Backspace');
    await page.getByText('No problems').waitFor();
  }
  times.sort((a, b) => a - b);
  const at = (share: number): string => `${Math.round(times[Math.ceil(share * FAULTS) - 1])} ms`;
  console.log(`Key to squiggle: median ${at(0.5)}, 90th percentile ${at(0.9)}, slowest ${at(1)}`);
  console.log(await page.getByText(`${LINES} rules`).textContent());
} finally {
  await browser.close();
  site.stop();
}
