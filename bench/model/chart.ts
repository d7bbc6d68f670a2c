import { drawBars, type BarChart } from '../bar-chart.ts';
import { median } from '../speed/statistics.ts';
import { figure } from '../speed/table.ts';
import type { Row } from './comparison.ts';
import { CONTENDERS, isOurs } from './contender.ts';
import type { Options } from './options.ts';
import type { Activity } from './parts/speed.ts';

const CAPTIONS: Record<Activity, string> = { write: 'tokens written', read: 'tokens of a prompt read' };

/** Tokens a second on the most threads: a panel for each type, and a group for each model and activity. */
export function drawChart(speeds: Record<Activity, Row[]>, options: Options, machine: string): string {
  const { models, types, contenders, onGpu } = options;
  const threads = Math.max(...options.threads);

  function groupOf(model: string, activity: Activity): BarChart['groups'][number] {
    const rows = speeds[activity].filter((row) => row.file.model === model && row.threads === threads);
    return {
      caption: `${model}, ${CAPTIONS[activity]} in a second`,
      rows: contenders
        .filter((name) => name !== 'plain')
        .map((name) => ({
          label: CONTENDERS[name],
          isOurs: isOurs(name),
          bars: rows.map(({ turns }) => {
            const perSecond = 1e3 / median(turns.get(name) ?? []);
            return { length: perSecond, label: figure(perSecond) };
          }),
        })),
    };
  }
  const device = onGpu ? 'WebGPU' : `${threads} ${threads > 1 ? 'threads' : 'thread'} of ${machine}`;
  return drawBars({
    title: 'Tokens a second, by engine, model and type of file',
    panels: types,
    groups: models.flatMap((model) => [groupOf(model, 'write'), groupOf(model, 'read')]),
    footnote: `On ${device}. Longer is better. Each group of bars has its own linear scale.`,
  });
}
