import { EngineError } from '../../errors/engine-error.ts';
import type { JsonObject } from '../../hub/model-folder.ts';

export function positiveNumber(fields: JsonObject, name: string, fallback?: number): number {
  const value = fields[name] ?? fallback;
  if (typeof value === 'number' && value > 0) return value;
  throw new EngineError(
    'model_damaged',
    `config.json has ${value === undefined ? `no ${name}` : `${name} ${JSON.stringify(value)}`}. ` +
      'Give it a positive number, or export the checkpoint again.',
  );
}

export function unsupported(reason: string): EngineError {
  return new EngineError(
    'model_unsupported',
    `This checkpoint cannot be run: ${reason}. ` +
      'Choose a plain Llama, Qwen2 or Qwen3 checkpoint in float32, float16 or bfloat16.',
  );
}
