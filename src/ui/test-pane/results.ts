import { listParts } from '../../grammar/explain/wording.ts';
import type { TestString } from '../workspace/workspace.ts';
import type { Judgement } from './explain-checks.ts';

/** Text that is only valid so far is no match. Undefined if there is no verdict. */
export function passes({ shouldMatch }: TestString, judgement: Judgement | undefined): boolean | undefined {
  if (!judgement || judgement.outcome === 'refused') return undefined;
  return shouldMatch === (judgement.outcome === 'match');
}

/** In parts, each of them words or one fixed text in backticks. */
export function describe(judgement: Judgement, text: string): string[] {
  if (judgement.outcome === 'refused') return [`No verdict. ${judgement.reason}`];
  const { outcome, line, column, expected } = judgement;
  if (outcome === 'match') return ['Match'];
  const place = /[\r\n]/.test(text) ? `line ${line}, column ${column}` : `column ${column}`;
  const lead = outcome === 'unfinished' ? 'Valid so far. Next: ' : `Rejected at ${place}. Expected `;
  return [lead, ...listParts(expected)];
}

/** Whether JSON was rejected for the white space between its tokens, which no validator would mind. */
export function isOfSpacing(judgement: Judgement | undefined, text: string): boolean {
  if (judgement?.outcome !== 'rejected') return false;
  const outsideStrings = text.slice(0, judgement.offset + 1).replace(/"(?:[^"\\]+|\\[^]?)*"?/g, '"');
  return /\s$|[:,][^\]}]$/.test(outsideStrings);
}

export function summarise(results: readonly (boolean | undefined)[]): string {
  return `${results.filter(Boolean).length} of ${results.length} pass`;
}
