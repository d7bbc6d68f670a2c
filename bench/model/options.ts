import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { PEERS } from '../peers.ts';
import { count, someOf } from '../read-options.ts';
import { CONTENDERS, type ContenderName } from './contender.ts';

const PARTS = ['bandwidth', 'speed', 'context', 'start', 'perplexity'] as const;
const DEFAULT_CONTENDERS: Record<string, ContenderName[]> = {
  wasm: ['llama.cpp', 'chromium', 'node', 'plain', 'wllama'],
  webgpu: ['wllama', 'chromium'],
};
/** The others say nothing about a GPU. */
const GPU_PARTS = ['speed', 'context', 'perplexity'];

const FLAGS = {
  models: { type: 'string', default: '360M,1.7B' },
  types: { type: 'string', default: 'Q4_0,Q4_K_M,Q8_0' },
  threads: { type: 'string', default: '1,2' },
  only: { type: 'string' },
  contenders: { type: 'string' },
  device: { type: 'string', default: 'wasm' },
  rounds: { type: 'string', default: '3' },
  read: { type: 'string', default: '32' },
  write: { type: 'string', default: '6' },
  all: { type: 'boolean', default: false },
  chart: { type: 'string' },
  help: { type: 'boolean' },
} as const;

export const USAGE = `Usage: npm run bench:model -- [FOLDER] [options]

  FOLDER             holds GGUF files named as in SmolLM2-360M-Q4_0.gguf. Those that it lacks are made there,
                     which needs llama-quantize on the PATH for any type but Q8_0 (default bench/.peers/models)
  --models LIST      sizes of SmolLM2, or any other part of a file's name (default ${FLAGS.models.default})
  --types LIST       (default ${FLAGS.types.default})
  --threads LIST     (default ${FLAGS.threads.default})
  --only LIST        some of ${PARTS.join()}
  --contenders LIST  some of ${Object.keys(CONTENDERS).join()}
                     (default ${DEFAULT_CONTENDERS.wasm.join()}; on WebGPU ${DEFAULT_CONTENDERS.webgpu.join()})
  --device NAME      wasm or webgpu (default ${FLAGS.device.default})
  --rounds N         turns that each contender takes (default ${FLAGS.rounds.default})
  --read N           tokens of prompt in a turn (default ${FLAGS.read.default})
  --write N          tokens written in a turn (default ${FLAGS.write.default})
  --all              run the slow parts on every file, thread count and contender
  --chart FILE       draw the speeds as SVG (default docs/model-speed.svg, when no other option is given)`;

export interface Options {
  folder: string;
  models: string[];
  types: string[];
  /** Fewest first. */
  threads: number[];
  parts: Set<(typeof PARTS)[number]>;
  contenders: ContenderName[];
  onGpu: boolean;
  rounds: number;
  readTokens: number;
  writtenTokens: number;
  all: boolean;
  chart: string | undefined;
}

export function parseOptions(args: string[]): Options {
  const { values, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  if (values.help) {
    console.log(USAGE);
    process.exit(0);
  }
  if (positionals.length > 1) throw new Error('Give one folder of GGUF files.');
  const [device] = someOf('device', values.device, Object.keys(DEFAULT_CONTENDERS));
  const onGpu = device === 'webgpu';
  const parts = PARTS.filter((part) => !onGpu || GPU_PARTS.includes(part));
  const names = (Object.keys(CONTENDERS) as ContenderName[]).filter(
    (name) => name !== (onGpu ? 'plain' : 'web-llm'),
  );
  const threads = values.threads.split(',').map((text) => count('threads', text));
  const isWholeRun = args.length === positionals.length;
  const options: Options = {
    folder: positionals[0] ?? join(PEERS, 'models'),
    models: values.models.split(','),
    types: values.types.split(','),
    threads: onGpu ? [Math.max(...threads)] : threads.sort((a, b) => a - b),
    parts: new Set(someOf('only', values.only ?? parts.join(), parts)),
    contenders: someOf('contenders', values.contenders ?? DEFAULT_CONTENDERS[device].join(), names),
    onGpu,
    rounds: count('rounds', values.rounds),
    readTokens: count('read', values.read),
    writtenTokens: count('write', values.write),
    all: values.all,
    chart: values.chart ?? (isWholeRun ? join(PEERS, '../../docs/model-speed.svg') : undefined),
  };
  if (options.chart && (!options.parts.has('speed') || options.types.length > 3))
    throw new Error('--chart needs the part speed, and at most three types.');
  return options;
}
