import { edgesOf } from '../../automata/terms/derivatives.ts';
import { isLive } from '../../automata/terms/liveness.ts';
import type { Term } from '../../automata/terms/term.ts';
import type { TermPool } from '../../automata/terms/term-pool.ts';
import { movesOf } from '../moves.ts';
import type { Dice } from './dice.ts';
import { drawChar, paletteOf, type Palette } from './readable.ts';

interface Step {
  palette: Palette;
  target: Term;
}

interface Trail {
  term: Term;
  cost: number;
  last?: { palette: Palette; before: Trail };
}

/** Where only punctuation can follow a whole sentence, going on is this likely. */
const GOING_ON = 0.3;
/** A free step may not commit the text to more than this many further characters. */
const LONGEST_DETOUR = 40;

function stepsFrom(pool: TermPool, term: Term): Step[] {
  return movesOf(edgesOf(pool, term)).map(({ set, target }) => ({ palette: paletteOf(set), target }));
}

function appealOf({ palette }: Step): number {
  return palette.oddness > 0 ? 1 : palette.ranges.reduce((sum, { weight }) => sum + weight, 0);
}

/** A text that fits a live term: up to `freeSteps` characters at random, then a short way to an end. */
export function walkAutomaton(pool: TermPool, start: Term, freeSteps: number, dice: Dice): string {
  let [text, term] = ['', start];
  for (let left = freeSteps; left > 0; left--) {
    const room = term.shortest + LONGEST_DETOUR;
    const steps = stepsFrom(pool, term).filter(
      ({ palette, target }) => palette.oddness <= 1 && target.shortest <= room && isLive(pool, target),
    );
    if (steps.length === 0) break;
    const { palette, target } = dice.pick(steps, appealOf);
    if (term.nullable && palette.oddness > 0 && !dice.chance(GOING_ON)) break;
    text += drawChar(palette, dice);
    term = target;
  }
  return text + finish(pool, term, dice);
}

/** A*, where odd characters cost more. Ties go to the newest trail, so a long minimum length costs one path. */
function finish(pool: TermPool, start: Term, dice: Dice): string {
  const queues = new Map<number, Trail[]>([[start.shortest, [{ term: start, cost: 0 }]]]);
  const seen = new Set<Term>();
  while (queues.size > 0) {
    const estimate = Math.min(...queues.keys());
    const queue = queues.get(estimate) as Trail[];
    for (let trail = queue.pop(); trail; trail = queue.pop()) {
      if (trail.term.nullable) return spell(trail, dice);
      if (seen.has(trail.term) || !isLive(pool, trail.term)) continue;
      seen.add(trail.term);
      const steps = stepsFrom(pool, trail.term);
      pool.meter.spend(steps.length);
      // The step that is queued last is tried first.
      steps.push(dice.pick(steps, appealOf));
      for (const { palette, target } of steps) {
        const cost = trail.cost + Math.max(1, palette.oddness);
        const next = { term: target, cost, last: { palette, before: trail } };
        const key = Math.max(estimate, cost + target.shortest);
        if (queues.get(key)?.push(next) === undefined) queues.set(key, [next]);
      }
    }
    queues.delete(estimate);
  }
  throw new RangeError('A term that matches nothing has no sample.');
}

function spell(trail: Trail, dice: Dice): string {
  const chars: string[] = [];
  for (let { last } = trail; last; { last } = last.before) chars.push(drawChar(last.palette, dice));
  return chars.reverse().join('');
}
