import { EngineError } from '../../request/engine-error.ts';

/** For a sound file that would not be computed exactly. */
export function unsupported(reason: string): EngineError {
  return new EngineError(
    'model_unsupported',
    `This model cannot be run: ${reason}. Choose another, such as Qwen/Qwen3-0.6B-GGUF:Q8_0.`,
  );
}

/** For a file that contradicts itself. */
export function damaged(reason: string): EngineError {
  return new EngineError('model_damaged', `This model is damaged: ${reason}. Download or convert it again.`);
}

/** A value from a file, short enough for a message. */
export function shown(value: unknown): string {
  const text = typeof value === 'string' ? JSON.stringify(value) : String(value);
  return text.length > 60 ? `${text.slice(0, 60)}…` : text;
}
