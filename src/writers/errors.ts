import { grammarError, type GrammarError } from '../ir/diagnostic.ts';

/** docs/export.md lists these for users. */
export const WRITER_LIMITS = {
  /** UTF-16 units in one sample. */
  sampleLength: 100_000,
  /** Expressions visited for one sample. */
  sampleSteps: 2_000_000,
};

const figure = (limit: number): string => limit.toLocaleString('en');

const MESSAGES = {
  sample_needs_token: 'Every sentence needs a token given by its id, which has no text without a vocabulary.',
  limit_sample_length: `No sentence was found within the sample length limit of ${figure(WRITER_LIMITS.sampleLength)} characters.`,
  limit_sample_steps: `No sentence was found within the sample limit of ${figure(WRITER_LIMITS.sampleSteps)} steps.`,
};

export function writerError(code: keyof typeof MESSAGES): GrammarError {
  return grammarError(code, MESSAGES[code]);
}
