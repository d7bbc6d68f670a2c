import { EngineError } from '../../../request/engine-error.ts';
import type { JsonObject } from '../../../hub/model-folder.ts';

export function positiveNumber(fields: JsonObject, name: string, fallback?: number): number {
  const value = fields[name] ?? fallback;
  if (typeof value === 'number' && value > 0) return value;
  throw new EngineError(
    'model_damaged',
    `config.json has ${value === undefined ? `no ${name}` : `${name} ${JSON.stringify(value)}`}. ` +
      'Give it a positive number, or export the checkpoint again.',
  );
}

export function wholeNumber(fields: JsonObject, name: string, fallback?: number): number {
  const value = positiveNumber(fields, name, fallback);
  if (Number.isInteger(value)) return value;
  throw new EngineError('model_damaged', `config.json has ${name} ${value}. Correct it to a whole number.`);
}

/** Undefined when the config leaves it out. */
export function listOf(fields: JsonObject, name: string, length: number): unknown[] | undefined {
  const list = fields[name] ?? undefined;
  if (list === undefined || (Array.isArray(list) && list.length === length)) return list;
  throw new EngineError(
    'model_damaged',
    `config.json's ${name} is not a list of ${length}. Export the checkpoint again.`,
  );
}

export function unsupported(reason: string): EngineError {
  return new EngineError(
    'model_unsupported',
    `This checkpoint cannot be run: ${reason}. Choose a plain Llama, Qwen2, Qwen3, Gemma 3 (text only), ` +
      'SmolLM3, Granite or Phi-3 checkpoint in float32, float16 or bfloat16, or a GGUF file.',
  );
}
