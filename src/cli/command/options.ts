import { InvalidArgumentError, Option, type Command } from 'commander';
import type { SchemaOptions } from '../../grammar/index.ts';

export interface ReadOptions extends Pick<
  SchemaOptions,
  'as' | 'whitespace' | 'extraProperties' | 'keyOrder' | 'unsupported'
> {
  kind?: Kind;
  root?: string;
  source?: string;
}

export const KINDS = ['gbnf', 'lark', 'schema', 'regex'] as const;
export type Kind = (typeof KINDS)[number];

export function wholeNumber(max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number up to ${max}.`);
  };
}

export function collect(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

function choice(flags: string, description: string, ...choices: string[]): Option {
  return new Option(flags, description).choices(choices);
}

export function addSchemaOptions(command: Command): Command {
  return command
    .optionsGroup('JSON Schema:')
    .addOption(choice('--as <syntax>', 'how the value is written', 'json', 'yaml'))
    .addOption(choice('--whitespace <style>', 'between tokens', 'flexible', 'spaced', 'compact', 'indented'))
    .addOption(choice('--extra-properties <rule>', 'where the schema is silent', 'allow', 'forbid'))
    .addOption(choice('--key-order <order>', "of an object's keys", 'any', 'loose', 'declared', 'fixed'))
    .addOption(choice('--unsupported <rule>', 'for what cannot be enforced', 'refuse', 'ignore'));
}

export function addReadOptions(command: Command): Command {
  command
    .addOption(choice('--kind <kind>', 'what the file holds, if its name and content mislead', ...KINDS))
    .option('--root <rule>', 'the GBNF rule to start from (default: root)')
    .option('--source <text>', "what a schema's x-quote strings are quoted from");
  return addSchemaOptions(command);
}

/** The schema options that were given. One that is present but undefined would hide the engine's default. */
export function schemaOptionsOf(options: ReadOptions): SchemaOptions {
  const { as, whitespace, extraProperties, keyOrder, unsupported } = options;
  const entries = Object.entries({ as, whitespace, extraProperties, keyOrder, unsupported });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
