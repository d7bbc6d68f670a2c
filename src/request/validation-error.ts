import type { StandardSchemaV1 } from '@standard-schema/spec';
import { EngineError } from './engine-error.ts';

/** The output fits the JSON Schema, but fails a check that only the schema's own code makes. */
export class ValidationError extends EngineError {
  override readonly name = 'ValidationError';
  /** All that the model wrote. */
  readonly text: string;
  readonly issues: readonly StandardSchemaV1.Issue[];

  constructor(text: string, issues: readonly StandardSchemaV1.Issue[], options?: ErrorOptions) {
    const causes = issues.map(describeIssue).join('; ');
    super('validation_failed', `The output failed the schema's own validation: ${causes}`, options);
    this.text = text;
    this.issues = issues;
  }
}

function describeIssue({ path = [], message }: StandardSchemaV1.Issue): string {
  const keys = Array.from(path, (step) => String(typeof step === 'object' ? step.key : step));
  return keys.length > 0 ? `${keys.join('.')}: ${message}` : message;
}
