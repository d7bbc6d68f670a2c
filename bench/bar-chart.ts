export interface BarRow {
  label: string;
  isOurs: boolean;
  /** One for each panel. */
  bars: { length: number; label: string }[];
}

/** Each group has its own scale in each panel. */
export interface BarChart {
  title: string;
  panels: string[];
  groups: { caption: string; rows: BarRow[] }[];
  footnote: string;
}

const MARGIN = 20;
const LABEL_WIDTH = 135;
const PANEL_WIDTH = 225;
/** Leaves room in the panel for the bar's label. */
const LONGEST_BAR = 145;
const ROW_HEIGHT = 24;
const WIDTH = 2 * MARGIN + LABEL_WIDTH + 3 * PANEL_WIDTH;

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

function drawRow({ label, isOurs, bars }: BarRow, group: BarRow[], y: number): string[] {
  const marks = bars.flatMap((bar, panel) => {
    const longest = Math.max(...group.map((other) => other.bars[panel].length));
    const width = Math.max(1, Math.round((LONGEST_BAR * bar.length) / longest));
    return [
      `<rect class="${isOurs ? 'ours' : 'peer'}" x="${panelX(panel)}" y="${y - 7}" width="${width}" height="14"/>`,
      text(panelX(panel) + width + 6, y, bar.label),
    ];
  });
  return [text(MARGIN, y, label), ...marks];
}

/** SVG of labelled bars in up to three panels. */
export function drawBars({ title, panels, groups, footnote }: BarChart): string {
  let y = MARGIN + 8;
  const marks = panels.map((heading, panel) => text(panelX(panel), y, heading, 'heading'));
  for (const { caption, rows } of groups) {
    marks.push(text(MARGIN, (y += ROW_HEIGHT + 6), caption, 'note'));
    for (const row of rows) marks.push(...drawRow(row, rows, (y += ROW_HEIGHT)));
  }
  marks.push(text(MARGIN, (y += ROW_HEIGHT + 10), footnote, 'note'));

  const height = y + MARGIN + 4;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    `<title>${title}</title>`,
    `<style>${STYLE}</style>`,
    `<rect class="paper" x="0.5" y="0.5" width="${WIDTH - 1}" height="${height - 1}" rx="6"/>`,
    ...marks,
    '</svg>\n',
  ].join('\n');
}
