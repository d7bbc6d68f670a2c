import { GrammarError, quote } from '../../../ir/diagnostic.ts';
import { readYaml } from '../../documents/yaml.ts';
import { isObject, type JsonObject } from '../../json-schema/document/json.ts';
import { generic } from '../formats/generic.ts';
import { localAiError, localAiNotes, type LocalAiFunction } from './block.ts';
import { localAiStyle } from './style.ts';

/** What a LocalAI model file says about replies. */
export interface LocalAiModel {
  name?: string;
  function: LocalAiFunction;
  stopwords: string[];
  contextSize?: number;
  /** As in the file: the name of the weights, and defaults for sampling. */
  parameters: Record<string, unknown>;
  /** What in the file has no effect. Show these to the user. */
  notes: string[];
}

const READ_KEYS = ['name', 'function', 'stopwords', 'context_size', 'parameters', 'template'];

function parse(text: string): JsonObject {
  let file: unknown;
  try {
    file = JSON.parse(readYaml(text, 'The model file').json);
  } catch (error) {
    if (!(error instanceof GrammarError)) throw error;
    throw new GrammarError(
      error.diagnostics.map((fault) => ({
        ...fault,
        code: fault.code.replace(/^schema_.*/, 'localai_invalid'),
      })),
    );
  }
  if (!isObject(file)) throw localAiError('model file', 'must be a mapping of settings for one model.');
  return file;
}

function field<Value>(
  file: JsonObject,
  key: string,
  kind: string,
  fits: (value: unknown) => value is Value,
): Value | undefined {
  const value: unknown = file[key] ?? undefined;
  if (value === undefined || fits(value)) return value;
  throw localAiError(key, `must be ${kind}, not ${quote(JSON.stringify(value))}.`);
}

const isString = (value: unknown): value is string => typeof value === 'string';
const isStrings = (value: unknown): value is string[] => Array.isArray(value) && value.every(isString);
const isCount = (value: unknown): value is number => Number.isInteger(value) && (value as number) > 0;

/** @throws {GrammarError} */
export function readLocalAiModel(text: string): LocalAiModel {
  const file = parse(text);
  const { use_tokenizer_template: hasNoGrammar, ...templates } =
    field(file, 'template', 'a mapping', isObject) ?? {};
  const block: LocalAiFunction = field(file, 'function', 'a mapping', isObject) ?? {};
  // Faults in the block are found now, not at the first request.
  localAiStyle(block, { format: generic, parallel: false }, []);

  const notes = localAiNotes(block);
  const unread = Object.keys(file).filter((key) => !READ_KEYS.includes(key));
  if (unread.length > 0) notes.push(`These settings have no effect: ${unread.map(quote).join(', ')}.`);
  if (Object.keys(templates).length > 0) {
    notes.push(
      `The Go templates (${Object.keys(templates).map(quote).join(', ')}) are not run. The model's own chat template ` +
        'writes the prompt, with instructions for the call format that `function` selects.',
    );
  }
  return {
    name: field(file, 'name', 'a string', isString),
    function: hasNoGrammar === true ? { ...block, grammar: { ...block.grammar, disable: true } } : block,
    stopwords: (field(file, 'stopwords', 'a list of strings', isStrings) ?? []).filter(Boolean),
    contextSize: field(file, 'context_size', 'a positive integer', isCount),
    parameters: field(file, 'parameters', 'a mapping', isObject) ?? {},
    notes,
  };
}
