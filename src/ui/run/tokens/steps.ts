import type { Step } from '../../../request/step.ts';

/** A chunk ends at a line's end once it has this many tokens, and at twice as many wherever it is. */
const CHUNK_TOKENS = 120;

export const ORIGINS: Record<Step['origin'], { name: string; meaning: string }> = {
  chosen: { name: 'chosen', meaning: "The model's likeliest token was allowed." },
  forced: { name: 'forced', meaning: 'Only one text could come next, so the model was not asked.' },
  overruled: { name: 'overruled', meaning: "The model's likeliest token was blocked." },
  revised: {
    name: 'revised',
    meaning: 'The model was blocked nearby, so this part was decided again as a whole.',
  },
  steered: { name: 'steered', meaning: 'The token drawn left no room to finish, so this took its place.' },
  replayed: { name: 'picked', meaning: 'You picked this token, and the branch starts here.' },
};

/** Runs of steps that the browser can lay out apart. A chunk never changes once the next has begun. */
export function chunksOf(steps: readonly Step[]): { start: number; steps: Step[] }[] {
  const chunks = [];
  for (let start = 0, end = 1; end <= steps.length; end++) {
    const isFull = end - start >= (steps[end - 1].text.endsWith('\n') ? 1 : 2) * CHUNK_TOKENS;
    if (!isFull && end < steps.length) continue;
    chunks.push({ start, steps: steps.slice(start, end) });
    start = end;
  }
  return chunks;
}

export function textOf(steps: readonly Pick<Step, 'text' | 'special'>[]): string {
  return steps.map(({ text, special }) => (special === 'end' ? '' : text)).join('');
}

/** What the constraint had read before a step. */
export function textReadBefore(steps: readonly Step[], index: number): string {
  const written = textOf(steps.slice(0, index));
  return written.slice(written.length - steps[index].readLength);
}

/** The next step of an origin, going round at the end. */
export function nextOf(steps: readonly Step[], origin: Step['origin'], after: number): number {
  const later = steps.findIndex((step, index) => index > after && step.origin === origin);
  return later === -1 ? steps.findIndex((step) => step.origin === origin) : later;
}

/** A branch that replayed steered tokens would pass them off as the model's own. */
export function followsSteering(steps: readonly Step[], index: number): boolean {
  return steps.slice(0, index).some(({ origin }) => origin === 'steered');
}
