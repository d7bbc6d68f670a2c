import { drawBars, type BarChart } from '../bar-chart.ts';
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

function duration(micros: number): string {
  if (micros < 1e3) return `${figure(micros)} µs`;
  return micros < 1e6 ? `${figure(micros / 1e3)} ms` : `${figure(micros / 1e6)} s`;
}

function groupOf({ caseCount, tokenCount, summaries }: Comparison): BarChart['groups'][number] {
  const counts = `${figure(caseCount)} schemas, ${figure(tokenCount)} tokens`;
  return {
    caption: summaries.has('XGrammar') ? `The start of the same run, with XGrammar: ${counts}` : counts,
    rows: [...summaries].map(([engine, summary]) => ({
      label: LABELS[engine] ?? engine,
      isOurs: engine.startsWith('Bridle'),
      bars: PANELS.map(([measure]) => ({ length: summary[measure], label: duration(summary[measure]) })),
    })),
  };
}

/** A group of rows for each set of schemas. */
export function drawChart(comparisons: Comparison[]): string {
  return drawBars({
    title: 'Time per token mask, and from schema to first mask, by engine',
    panels: PANELS.map(([, title]) => title),
    groups: comparisons.map(groupOf),
    footnote:
      'Shorter is better. Each group of bars has its own linear scale. Llama 3.1 vocabulary, MaskBench schemas.',
  });
}
