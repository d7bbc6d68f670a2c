import { InvalidArgumentError, Option, type Command } from 'commander';
import type { ChooseRequest } from '../../request/choose.ts';
import { messageOf } from '../../request/engine-error.ts';
import { collect } from '../command/options.ts';

export const SERVER_KINDS = ['llama.cpp', 'vllm', 'ollama', 'openai'] as const;
export type ServerKind = (typeof SERVER_KINDS)[number];

const MAX_PARALLEL = 1024;

export interface BatchOptions {
  input?: string;
  output?: string;
  choices?: ChooseRequest['choices'];
  calibrate?: boolean;
  expected?: string[];
  source?: string;
  server?: string;
  serverKind?: ServerKind;
  parallel?: number;
}

/** The engine judges what JSON holds. */
function choiceList(text: string): unknown {
  if (/^\s*[[{]/.test(text)) {
    try {
      return JSON.parse(text);
    } catch (error) {
      throw new InvalidArgumentError(`This is not JSON: ${messageOf(error)}.`);
    }
  }
  if (text.includes(',')) return text.split(',').map((label) => label.trim());
  throw new InvalidArgumentError('Put commas between the choices, as in yes,no.');
}

function requestCount(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_PARALLEL) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_PARALLEL}.`);
}

export function addBatchOptions(command: Command): Command {
  return command
    .optionsGroup('Batch:')
    .addOption(
      new Option(
        '--input <file>',
        'rows in CSV or JSON Lines; {Column} in the prompt stands for a cell',
      ).conflicts('raw'),
    )
    .option('--output <file>', 'a new .jsonl, .csv or .tsv file, or an unfinished one to resume')
    .option(
      '--choices <list>',
      'in place of a constraint: yes,no, a JSON array, or an object of descriptions',
      choiceList,
    )
    .option('--calibrate', "remove the model's leaning among the choices over the whole batch")
    .option('--expected <column>', 'score against this column; KEY=COLUMN for one key, repeatable', collect)
    .option('--source <text>', 'what x-quote strings are quoted from (default: the prompt, or its cells)')
    .addOption(
      new Option(
        '--server <url>',
        'send the rows to llama.cpp, vLLM or Ollama, with any key in BRIDLE_SERVER_KEY',
      ).conflicts(['threads', 'weights', 'native', 'hub', 'localAi', 'tools', 'calibrate']),
    )
    .addOption(
      new Option('--server-kind <kind>', 'what the server is (default: it is asked)').choices(SERVER_KINDS),
    )
    .option('--parallel <n>', 'how many rows the server has at once (default: 1)', requestCount);
}
