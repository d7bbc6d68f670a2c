import { parseArgs } from 'node:util';

const DEFAULT_PARTS = [
  'schemas',
  'gbnf',
  'chromium',
  'xgrammar',
  'sampling',
  'vocabulary',
  'growth',
  'memory',
] as const;
/** XGrammar takes minutes over the GBNF corpora, so that is run only when asked for. */
const PARTS = [...DEFAULT_PARTS, 'xgrammar-gbnf'] as const;
type Part = (typeof PARTS)[number];

const ADDS_COLUMNS_TO: Partial<Record<Part, Part[]>> = {
  chromium: ['schemas', 'gbnf'],
  xgrammar: ['schemas'],
  'xgrammar-gbnf': ['gbnf'],
};

const FLAGS = {
  schemas: { type: 'string', default: '250' },
  skip: { type: 'string', default: '0' },
  'xgrammar-schemas': { type: 'string', default: '40' },
  'memory-schemas': { type: 'string', default: '5000' },
  only: { type: 'string', default: DEFAULT_PARTS.join() },
  chart: { type: 'string' },
} as const;

export const USAGE = `Usage: npm run bench -- [CORPORA] [options]

  --schemas N           schemas to replay (default ${FLAGS.schemas.default})
  --skip N              schemas to pass over first, for another sample
  --xgrammar-schemas N  how many of them XGrammar gets (default ${FLAGS['xgrammar-schemas'].default})
  --memory-schemas N    schemas for the memory table (default ${FLAGS['memory-schemas'].default})
  --only PARTS          some of ${PARTS.join()}
                        (default: all but the last; chromium and the xgrammars add columns to schemas and gbnf)
  --chart FILE          draw the schemas' figures as SVG`;

export interface Options {
  corpora: string | undefined;
  schemas: number;
  skip: number;
  xgrammarSchemas: number;
  memorySchemas: number;
  parts: Set<Part>;
  chart: string | undefined;
}

export function parseOptions(args: string[]): Options {
  const { values, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  if (positionals.length > 1) throw new Error('Give one folder of corpora.');
  const count = (flag: 'schemas' | 'xgrammar-schemas' | 'memory-schemas'): number => {
    if (!/^[1-9]\d*$/.test(values[flag])) throw new Error(`--${flag} takes a positive whole number.`);
    return Number(values[flag]);
  };

  if (!/^\d+$/.test(values.skip)) throw new Error('--skip takes a whole number.');

  const parts = new Set(values.only.split(',') as Part[]);
  for (const part of parts) if (!PARTS.includes(part)) throw new Error(`There is no part "${part}".`);
  for (const part of parts) {
    const hosts = ADDS_COLUMNS_TO[part];
    if (hosts && !hosts.some((host) => parts.has(host)))
      throw new Error(`The part ${part} needs ${hosts.join(' or ')}.`);
  }
  if (values.chart !== undefined && !parts.has('schemas')) throw new Error('--chart needs the part schemas.');
  return {
    corpora: positionals[0],
    schemas: count('schemas'),
    skip: Number(values.skip),
    xgrammarSchemas: count('xgrammar-schemas'),
    memorySchemas: count('memory-schemas'),
    parts,
    chart: values.chart,
  };
}
