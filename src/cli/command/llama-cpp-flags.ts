import type { Command } from 'commander';
import { usageFailure } from './failure.ts';

const ADVICE: [flags: string, advice: string][] = [
  ['-m --model -hf -hfr --hf-repo -mu --model-url', 'Give the model with no flag, as the first argument.'],
  ['-ngl --gpu-layers --n-gpu-layers', 'Use --native to run on a GPU.'],
  ['-np', 'Use --parallel, with --input and --server.'],
  ['-sys', 'Use --system.'],
  ['-jf', 'Use --json-schema-file.'],
  ['-no-cnv --no-conversation', 'Use --raw to continue a prompt.'],
  ['-cnv -st -fa -ctk -ctv -cb -nkvo -tb -ts -sm -sp -co --jinja', 'Leave it out.'],
];

/** Read as a letter with its value, `-ngl` would be `-n gl`, and `-fa` would name a file. */
export function refuseLlamaCppFlags(program: Command, [name, ...args]: readonly string[]): void {
  const { options } = program.commands.find((command) => command.name() === name) ?? {};
  if (!options?.some(({ long }) => long === '--native')) return;
  for (let index = 0; index < args.length && args[index] !== '--'; index++) {
    const arg = args[index];
    const [, advice] = ADVICE.find(([flags]) => flags.split(' ').includes(arg)) ?? [];
    if (advice) throw usageFailure(`${arg} is a flag of llama.cpp's that Bridle does not have. ${advice}`);
    // A flag's value may be any text.
    if (options.some(({ short, long, required }) => required && [short, long].includes(arg))) index++;
  }
}
