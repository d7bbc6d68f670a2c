import { listParts } from '../../grammar/explain/wording.ts';
import type { TestString } from '../workspace/workspace.ts';
import { describeFault, fits, type Judgement } from './judgement.ts';

/** Text that is only valid so far is no match. Undefined if there is no verdict. */
export function passes({ shouldMatch }: TestString, judgement: Judgement | undefined): boolean | undefined {
  if (!judgement || judgement.outcome === 'refused') return undefined;
  return shouldMatch === fits(judgement);
}

/** In parts, each of them words or one fixed text in backticks. */
export function describe(judgement: Judgement, text: string): string[] {
  if (judgement.outcome === 'refused') return [`No verdict. ${judgement.reason}`];
  if (judgement.outcome === 'valid') return ['Match. The value is valid'];
  if (judgement.outcome === 'invalid') return [`Not valid. ${describeFault(judgement)}`];
  const { outcome, line, column, expected } = judgement;
  if (outcome === 'match') return ['Match'];
  const place = /[\r\n]/.test(text) ? `line ${line}, column ${column}` : `column ${column}`;
  const lead = outcome === 'unfinished' ? 'Valid so far. Next: ' : `Rejected at ${place}. Expected `;
  return [lead, ...listParts(expected)];
}

export function summarise(results: readonly (boolean | undefined)[]): string {
  return `${results.filter(Boolean).length} of ${results.length} pass`;
}
