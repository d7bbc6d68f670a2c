import { writeFileSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { Arena, PEER_PACKAGES } from './arena.ts';
import { drawChart } from './chart.ts';
import { STEADY_SPREAD } from './comparison.ts';
import type { ModelFile } from './contender.ts';
import { modelFile } from './files.ts';
import { readOptions } from '../read-options.ts';
import { parseOptions, USAGE } from './options.ts';
import { measureBandwidth } from './parts/bandwidth.ts';
import { measureContext } from './parts/context.ts';
import { measurePerplexity } from './parts/perplexity.ts';
import { measureSpeed } from './parts/speed.ts';
import { measureStart } from './parts/start.ts';

const options = readOptions(parseOptions, USAGE);
const { parts } = options;
const files: ModelFile[] = [];
for (const model of options.models)
  for (const type of options.types) files.push(await modelFile(options.folder, model, type));

const arena = await Arena.open(options);
try {
  const machine = cpus()[0]?.model ?? 'this CPU';
  console.log(`${cpus().length} × ${machine}, load ${loadavg()[0].toFixed(1)}, Node ${process.version}, ${await arena.chromium.describe()}.
${PEER_PACKAGES.join(', ')}.
Times are medians over ${options.rounds} interleaved turns. After each come its ratio to ${options.onGpu ? 'wllama' : 'llama.cpp'}, and the target for that.
A "?" marks a time whose slowest turn took over ${STEADY_SPREAD} times its fastest. Run on an idle machine: a busy core slows llama.cpp's threads far more than Bridle's.`);

  if (parts.has('bandwidth')) await measureBandwidth(options.threads);
  if (parts.has('speed')) {
    const speeds = await measureSpeed(arena, files);
    if (options.chart) writeFileSync(options.chart, drawChart(speeds, options, machine));
  }
  if (parts.has('context')) await measureContext(arena, files);
  if (parts.has('start')) await measureStart(arena, files);
  if (parts.has('perplexity')) await measurePerplexity(arena, files);
  console.log(`\nThe run took ${(performance.now() / 60e3).toFixed(1)} minutes.`);
} finally {
  await arena.chromium.reset();
}
