import { Option, type Command } from 'commander';
import { MAX_THREADS } from '../../hub/load-options.ts';
import { addSchemaOptions, collect, wholeNumber, type ReadOptions } from '../command/options.ts';
import { PARAMETERS } from './parameters.ts';

export interface ModelOptions {
  ctxSize?: number;
  threads?: number;
  weights?: 'exact';
  native?: boolean;
  hub?: string;
  localAi?: string;
}

export interface ConstraintOptions extends ReadOptions {
  grammar?: string;
  grammarFile?: string;
  format?: string;
  jsonSchema?: string;
  jsonSchemaFile?: string;
  regex?: string;
  tools?: string;
  toolChoice?: string;
  toolFormat?: string;
  parallelToolCalls?: boolean;
}

/** llama.cpp's -1 and 0 leave the choice to the program. */
function threadCount(text: string): number {
  return text === '-1' ? 0 : wholeNumber(MAX_THREADS)(text);
}

export function addModelOptions(command: Command): Command {
  return command
    .optionsGroup('Model:')
    .option(
      '-c, --ctx-size <n>',
      'tokens of prompt and output together (default: 4096)',
      wholeNumber(2 ** 24),
    )
    .option('-t, --threads <n>', 'threads on the CPU (default: chosen from the cores)', threadCount)
    .addOption(new Option('--weights <form>', 'do not round a checkpoint to 8 bits').choices(['exact']))
    .option('--native', 'run on a hardware GPU if there is one (needs the package webgpu)')
    .option('--hub <url>', 'a mirror of huggingface.co')
    .option('--local-ai <file>', "take the settings of LocalAI's YAML model file");
}

export function addConstraintOptions(command: Command): Command {
  const constraints = [
    new Option('--grammar <gbnf>', 'the output matches this grammar, in GBNF or Lark'),
    new Option('--grammar-file <file>', 'the same, from a file'),
    new Option('--format <json|schema>', "any JSON object, or a schema's text or file"),
    new Option('-j, --json-schema <schema>', "a schema's text"),
    new Option('--json-schema-file <file>', "a schema's file"),
    new Option('--regex <pattern>', 'the whole output matches this pattern'),
  ];
  command.optionsGroup('Constraint (at most one):');
  constraints.forEach((option, index) => {
    command.addOption(option.conflicts(constraints.slice(index + 1).map((other) => other.attributeName())));
  });
  return addSchemaOptions(command)
    .optionsGroup('Tools:')
    .option('--tools <file>', "a JSON or YAML list of tools, in OpenAI's shape")
    .option('--tool-choice <choice>', "auto, none, required or a tool's name")
    .option('--tool-format <name>', "how calls are written (default: as the model's template does)")
    .option('--parallel-tool-calls', 'allow several calls in one reply');
}

export function addParameterOptions(command: Command): Command {
  command.optionsGroup('Sampling:');
  for (const { names, short, type, help } of PARAMETERS) {
    const value = {
      number: ' <n>',
      word: ' <word>',
      switch: '',
      list: ' <text>',
      sequence: ' <names>',
      bias: ' <bias>',
    }[type];
    names.forEach((name, index) => {
      const option = new Option(`${short && index === 0 ? `-${short}, ` : ''}--${name}${value}`, help);
      command.addOption((type === 'switch' ? option : option.argParser(collect)).hideHelp(index > 0));
    });
  }
  return command;
}
