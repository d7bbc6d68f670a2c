import type { PathStep } from '../../../grammar/explain/types.ts';
import type { Candidate } from '../../../request/step.ts';
import type { Checker } from '../../check/checker.ts';
import type { Constraint } from '../../constraint.ts';
import type { Reply } from '../reply.ts';
import type { RunSettings } from '../settings.ts';
import { textOf, textReadBefore } from './steps.ts';

export interface StepExplanation {
  path: PathStep[];
  /** For each of the step's candidates that was blocked, why. */
  reasons: (string | undefined)[];
}

/** The mask has the last word on what was blocked. The checker, which reads only text, gives the reasons. */
export async function explainStep(
  checker: Checker,
  constraint: Constraint,
  { toolChoice, parallelToolCalls }: RunSettings,
  { steps, result }: Reply,
  index: number,
): Promise<StepExplanation> {
  const candidates = steps[index].choice?.candidates ?? [];
  const toolFormat = constraint.toolFormat ?? result?.toolFormat;
  if (constraint.kind === 'tools' && !toolFormat) return { path: [], reasons: [] };
  // The end token is the empty text. A token inside a character is read as the character that it is part of.
  const written = steps.slice(index).find(({ text }) => text !== '');
  const texts = [written ?? steps[index], ...candidates].map((piece) => textOf([piece]));
  const { path, blocked } = await checker.call(
    'explainAt',
    { ...constraint, toolFormat },
    textReadBefore(steps, index),
    texts,
    { choice: toolChoice, parallel: parallelToolCalls },
  );
  return { path, reasons: candidates.map((candidate, place) => reasonFor(candidate, blocked[place + 1])) };
}

function reasonFor({ allowed, special, bytes }: Candidate, found: string | undefined): string | undefined {
  if (allowed) return undefined;
  if (special === 'end') return 'the answer cannot end here';
  if (special === 'control') return 'a control token';
  return bytes ? 'part of a character that cannot come here' : found;
}
