import { bundleForNode } from '../../bundle.ts';
import { runProbe } from '../probes/run-probe.ts';
import type { VocabularyCost } from '../probes/vocabulary-process.ts';
import { median } from '../statistics.ts';
import { figure, printTable } from '../table.ts';

const PROCESSES = 5;

export async function measureVocabulary(): Promise<void> {
  const script = await bundleForNode('speed/probes/vocabulary-process.ts');
  const costs = Array.from({ length: PROCESSES }, () => runProbe(script) as VocabularyCost);
  const row = (name: string, values: number[]): (string | number)[] => [
    name,
    median(values),
    Math.max(...values),
  ];
  printTable(
    `A vocabulary of ${figure(costs[0].tokenCount)} tokens from parsed tokenizer.json, in ${PROCESSES} fresh processes.`,
    ['', 'median', 'most'],
    [
      row(
        'set-up (ms)',
        costs.map(({ ms }) => ms),
      ),
      row(
        'retained (MB)',
        costs.map(({ retainedBytes }) => retainedBytes / 1e6),
      ),
    ],
  );
}
