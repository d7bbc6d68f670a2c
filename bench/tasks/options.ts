import { parseArgs } from 'node:util';
import { count, someOf } from '../read-options.ts';

export const TASKS = ['classify', 'extract', 'call'] as const;
const CONTENDERS = ['bridle', 'choose', 'llama-server'] as const;

const FLAGS = {
  model: { type: 'string' },
  tasks: { type: 'string', default: TASKS.join() },
  rows: { type: 'string', default: '0-' },
  contenders: { type: 'string', default: CONTENDERS.join() },
  quote: { type: 'boolean', default: false },
  codes: { type: 'boolean', default: false },
  threads: { type: 'string' },
  'llama-server': { type: 'string', default: 'llama-server' },
  scorer: { type: 'string' },
  answers: { type: 'string' },
  help: { type: 'boolean' },
} as const;

export const USAGE = `Usage: npm run bench:tasks -- CORPORA [options]

  CORPORA              the folder that holds tasks.jsonl.gz
  --model FILE         a GGUF file (default: SmolLM2-360M in Q8_0, made in bench/.peers/models)
  --tasks LIST         (default ${FLAGS.tasks.default})
  --rows FROM-TO       of each task, counted from 0 and without TO, which may be left out (default: all)
  --contenders LIST    (default ${FLAGS.contenders.default}); choose is engine.choose, and only classifies
  --quote              marks each field to extract "x-quote", which only bridle enforces
  --codes              names the labels C17, C18 and so on, with their words as descriptions
  --threads N          (default: each engine's own choice)
  --llama-server FILE  llama.cpp's server (default: the one on the PATH)
  --scorer FILE        makes the requests and scores the answers (default CORPORA/../tools/score-tasks.mjs)
  --answers FILE       adds each answer to this file, as JSON Lines`;

export interface Options {
  corpora: string | undefined;
  model: string | undefined;
  tasks: (typeof TASKS)[number][];
  rows: [from: number, to: number];
  contenders: (typeof CONTENDERS)[number][];
  quotes: boolean;
  codes: boolean;
  threads: number | undefined;
  llamaServer: string;
  scorer: string | undefined;
  answers: string | undefined;
}

export function parseOptions(args: string[]): Options {
  const { values, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  if (values.help) {
    console.log(USAGE);
    process.exit(0);
  }
  if (positionals.length > 1) throw new Error('Give one folder of corpora.');
  const [, from, to] = /^(\d+)-(\d*)$/.exec(values.rows) ?? [];
  if (from === undefined || (to && Number(to) <= Number(from)))
    throw new Error('--rows takes a range such as 100-200 or 100-.');
  return {
    corpora: positionals[0],
    model: values.model,
    tasks: someOf('tasks', values.tasks, TASKS),
    rows: [Number(from), to ? Number(to) : Infinity],
    contenders: someOf('contenders', values.contenders, CONTENDERS),
    quotes: values.quote,
    codes: values.codes,
    threads: values.threads === undefined ? undefined : count('threads', values.threads),
    llamaServer: values['llama-server'],
    scorer: values.scorer,
    answers: values.answers,
  };
}
