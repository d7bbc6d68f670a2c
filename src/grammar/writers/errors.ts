import { grammarError, GrammarError } from '../ir/diagnostic.ts';

/** docs/limits.md lists these for users. */
export const WRITER_LIMITS = {
  /** UTF-16 units in one sample. */
  sampleLength: 100_000,
  /** Expressions visited for one sample. */
  sampleSteps: 2_000_000,
  /** States of one automaton that is written out as rules. */
  states: 20_000,
  /** Deferred parts that one export builds. */
  expansions: 5_000,
  /** Deferred parts inside one another. Indentation has no end, and each level is longer than the last. */
  expansionDepth: 100,
  /** Expressions made for one export. */
  exportSteps: 2_000_000,
  /** UTF-16 units of exported text. */
  exportLength: 2_000_000,
};

const figure = (limit: number): string => limit.toLocaleString('en');

const MESSAGES = {
  sample_needs_token: 'Every sentence needs a token given by its id, which has no text without a vocabulary.',
  limit_sample_length: `No sentence was found within the sample length limit of ${figure(WRITER_LIMITS.sampleLength)} characters.`,
  limit_sample_steps: `No sentence was found within the sample limit of ${figure(WRITER_LIMITS.sampleSteps)} steps.`,
  limit_export_states: `GBNF cannot say "and" or "not", so conditions that apply together (a pattern or format with a length, a multiple, a lookaround) are written as an automaton. This one passes the limit of ${figure(WRITER_LIMITS.states)} states. Drop or simplify one of the conditions, and check it in the answer instead.`,
  limit_export_expansions: `GBNF needs a rule for each case of any key order, unique items or indentation. This grammar passes the limit of ${figure(WRITER_LIMITS.expansions)} cases. Drop \`uniqueItems\`, or use \`keyOrder: 'declared'\` or another \`whitespace\`.`,
  limit_export_depth: `GBNF needs rules for each level of indentation, so a value that may nest without end has none. This grammar passes the limit of ${WRITER_LIMITS.expansionDepth} levels. Give that value a type that does not nest, or write it as JSON on one line.`,
  limit_export_steps: `Rewriting the grammar as GBNF passes the limit of ${figure(WRITER_LIMITS.exportSteps)} steps. Export a smaller part, or drop some patterns and lengths.`,
  limit_export_length: `The GBNF would be longer than the limit of ${figure(WRITER_LIMITS.exportLength)} characters. Export a smaller part, or drop some patterns and lengths.`,
};

export function writerError(code: keyof typeof MESSAGES): GrammarError {
  return grammarError(code, MESSAGES[code]);
}

/** The same fault, with the schema that was being exported. */
export function blamed(error: GrammarError, pointer: string | undefined): GrammarError {
  const [fault] = error.diagnostics;
  if (!pointer || fault.pointer !== undefined) return error;
  const message = `The schema at #${pointer} cannot be written as GBNF. ${fault.message}`;
  return new GrammarError([{ ...fault, message, pointer }]);
}
