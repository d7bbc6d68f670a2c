import type { Grammar } from '../../grammar/index.ts';
import type { ReadOptions } from '../command/options.ts';
import type { Terminal } from '../command/terminal.ts';
import { compileSource, locatingFaults, printWarnings, readGrammarSource } from './read-grammar.ts';

export function convert(path: string, options: ReadOptions, terminal: Terminal): Promise<void> {
  return print(path, options, terminal, (grammar) => grammar.toGbnf().trimEnd());
}

export function sample(
  path: string,
  options: ReadOptions & { seed?: number },
  terminal: Terminal,
): Promise<void> {
  return print(path, options, terminal, (grammar) => grammar.sample({ seed: options.seed }));
}

async function print(
  path: string,
  options: ReadOptions,
  terminal: Terminal,
  write: (grammar: Grammar) => string,
): Promise<void> {
  const source = await readGrammarSource(path, terminal);
  const grammar = compileSource(source, options);
  printWarnings(source, grammar, terminal);
  terminal.stdout.write(`${locatingFaults(source, () => write(grammar))}\n`);
}
