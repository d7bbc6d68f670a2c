import { writeExactJson } from '../../documents/exact-json.ts';
import { grammarError, quote } from '../../../ir/diagnostic.ts';
import { isObject } from '../../json-schema/document/json.ts';

/** LocalAI's `function:` block, with its own spelling of the keys. */
export interface LocalAiFunction {
  disable_no_action?: boolean;
  no_action_function_name?: string;
  no_action_description_name?: string;
  function_name_key?: string;
  function_arguments_key?: string;
  response_regex?: string | readonly string[];
  grammar?: {
    disable?: boolean;
    schema_type?: string;
    mixed_mode?: boolean;
    no_mixed_free_string?: boolean;
    expect_strings_after_json?: boolean;
    parallel_calls?: boolean;
    disable_parallel_new_lines?: boolean;
    prefix?: string;
    properties_order?: string;
  };
}

const KINDS = {
  'true or false': (value: unknown) => typeof value === 'boolean',
  'a string': (value: unknown) => typeof value === 'string' && value.isWellFormed(),
  'a list of strings': (value: unknown) => [value].flat().every((item) => typeof item === 'string'),
  'a mapping': isObject,
};

type Fields<Block> = Record<keyof Block, keyof typeof KINDS>;

const FIELDS: Fields<LocalAiFunction> = {
  disable_no_action: 'true or false',
  no_action_function_name: 'a string',
  no_action_description_name: 'a string',
  function_name_key: 'a string',
  function_arguments_key: 'a string',
  response_regex: 'a list of strings',
  grammar: 'a mapping',
};

const GRAMMAR_FIELDS: Fields<NonNullable<LocalAiFunction['grammar']>> = {
  disable: 'true or false',
  schema_type: 'a string',
  mixed_mode: 'true or false',
  no_mixed_free_string: 'true or false',
  expect_strings_after_json: 'true or false',
  parallel_calls: 'true or false',
  disable_parallel_new_lines: 'true or false',
  prefix: 'a string',
  properties_order: 'a string',
};

export function localAiError(path: string, predicate: string): Error {
  return grammarError('localai_invalid', `LocalAI's ${quote(path)} ${predicate}`);
}

function checkFields(block: object, fields: Record<string, keyof typeof KINDS>, path: string): string[] {
  return Object.entries(block).flatMap(([key, value]: [string, unknown]) => {
    if (value === undefined || value === null) return [];
    if (!Object.hasOwn(fields, key))
      return [`${quote(`${path}.${key}`)} is not supported, and has no effect.`];
    if (KINDS[fields[key]](value)) return [];
    throw localAiError(`${path}.${key}`, `must be ${fields[key]}, not ${quote(writeExactJson(value))}.`);
  });
}

/**
 * Checks a block, and says which of its settings have no effect.
 * @throws {GrammarError}
 */
export function localAiNotes(block: LocalAiFunction): string[] {
  if (!isObject(block as unknown)) throw localAiError('function', 'must be a mapping.');
  const notes = [
    ...checkFields(block, FIELDS, 'function'),
    ...checkFields(block.grammar ?? {}, GRAMMAR_FIELDS, 'function.grammar'),
  ];
  const type = block.grammar?.schema_type;
  if (type && type !== 'json' && type !== 'llama3.1')
    notes.push(
      `\`function.grammar.schema_type\` is ${quote(type)}, which is taken for \`json\`, as in LocalAI.`,
    );
  const keys = callKeysOf(block);
  if (firstKeysOf(block).find((key) => keys.includes(key)) === keys[1])
    notes.push(
      '`function.grammar.properties_order` puts the arguments first, but a call starts with its name.',
    );
  return notes;
}

export type CallKeys = [name: string, values: string];

export function callKeysOf(block: LocalAiFunction): CallKeys {
  return [block.function_name_key || 'name', block.function_arguments_key || 'arguments'];
}

/** The keys that `properties_order` lists, in a block that has been checked. */
export function firstKeysOf({ grammar }: LocalAiFunction): string[] {
  return (grammar?.properties_order ?? '')
    .split(',')
    .map((key) => key.trim())
    .filter(Boolean);
}
