import type { EngineName } from './runners.ts';
import type { Comparison, Summary } from './summary.ts';
import { figure } from './table.ts';

const PANELS: [keyof Summary, string][] = [
  ['mean', 'Mask, mean'],
  ['p99', 'Mask, p99'],
  ['firstMaskMedian', 'Schema to first mask, median'],
];
const LABELS: Partial<Record<EngineName, string>> = {
  Bridle: 'Bridle, Node',
  llguidance: 'llguidance, native',
  XGrammar: 'XGrammar, Wasm',
};

const MARGIN = 20;
const LABEL_WIDTH = 135;
const PANEL_WIDTH = 225;
/** Leaves room in the panel for the bar's label. */
const LONGEST_BAR = 145;
const ROW_HEIGHT = 24;
const WIDTH = 2 * MARGIN + LABEL_WIDTH + PANELS.length * PANEL_WIDTH;

// It paints its own background, because a page's theme need not be the one that the image is told of.
const STYLE = `
svg { font: 13px system-ui, sans-serif; --paper: #fff; --ink: #1f2328; --faint: #59636e; --line: #d1d9e0; --ours: #0b7a6b; --peer: #9aa4af }
@media (prefers-color-scheme: dark) {
  svg { --paper: #0d1117; --ink: #f0f6fc; --faint: #9198a1; --line: #3d444d; --ours: #3fc9b4; --peer: #656c76 }
}
text { fill: var(--ink); dominant-baseline: central }
.paper { fill: var(--paper); stroke: var(--line) }
.heading { font-weight: 600 }
.note { fill: var(--faint); font-size: 12px }
.ours { fill: var(--ours) }
.peer { fill: var(--peer) }
`;

const panelX = (panel: number): number => MARGIN + LABEL_WIDTH + panel * PANEL_WIDTH;

const text = (x: number, y: number, content: string, style?: 'heading' | 'note'): string =>
  `<text x="${x}" y="${y}"${style ? ` class="${style}"` : ''}>${content}</text>`;

function duration(micros: number): string {
  if (micros < 1e3) return `${figure(micros)} µs`;
  return micros < 1e6 ? `${figure(micros / 1e3)} ms` : `${figure(micros / 1e6)} s`;
}

function drawRow(engine: EngineName, summary: Summary, { summaries }: Comparison, y: number): string[] {
  const colour = engine.startsWith('Bridle') ? 'ours' : 'peer';
  const bars = PANELS.flatMap(([measure], panel) => {
    const longest = Math.max(...[...summaries.values()].map((other) => other[measure]));
    const width = Math.max(1, Math.round((LONGEST_BAR * summary[measure]) / longest));
    return [
      `<rect class="${colour}" x="${panelX(panel)}" y="${y - 7}" width="${width}" height="14"/>`,
      text(panelX(panel) + width + 6, y, duration(summary[measure])),
    ];
  });
  return [text(MARGIN, y, LABELS[engine] ?? engine), ...bars];
}

/** Labelled bars, with a group of rows for each set of schemas. */
export function drawChart(comparisons: Comparison[]): string {
  let y = MARGIN + 8;
  const marks = PANELS.map(([, title], panel) => text(panelX(panel), y, title, 'heading'));
  for (const comparison of comparisons) {
    const { caseCount, tokenCount, summaries } = comparison;
    const counts = `${figure(caseCount)} schemas, ${figure(tokenCount)} tokens`;
    const caption = summaries.has('XGrammar')
      ? `The start of the same run, with XGrammar: ${counts}`
      : counts;
    marks.push(text(MARGIN, (y += ROW_HEIGHT + 6), caption, 'note'));
    for (const [engine, summary] of summaries)
      marks.push(...drawRow(engine, summary, comparison, (y += ROW_HEIGHT)));
  }
  const footnote =
    'Shorter is better. Each group of bars has its own linear scale. Llama 3.1 vocabulary, MaskBench schemas.';
  marks.push(text(MARGIN, (y += ROW_HEIGHT + 10), footnote, 'note'));

  const height = y + MARGIN + 4;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    '<title>Time per token mask, and from schema to first mask, by engine</title>',
    `<style>${STYLE}</style>`,
    `<rect class="paper" x="0.5" y="0.5" width="${WIDTH - 1}" height="${height - 1}" rx="6"/>`,
    ...marks,
    '</svg>\n',
  ].join('\n');
}
