import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { mersenne } from 'pure-rand/generator/mersenne';
import type { Cases } from '../cases.ts';
import { runEngine } from '../runners.ts';
import { mean } from '../statistics.ts';
import { printTable, times } from '../table.ts';
import type { Case, Run } from '../workload.ts';
import { SHAPES } from './growth-shapes.ts';

const FACTOR = 10;
const ROUNDS = 20;
const WORD_LETTERS = 7;

/** The mean per token over the cases with this id, or why there is none. */
function costOf({ ids, outcomes }: Run, id: string): number | string {
  const micros: number[][] = [];
  for (const outcome of outcomes.filter((_, index) => ids[index] === id)) {
    if (typeof outcome === 'string') return outcome;
    micros.push(outcome.instances[0]);
  }
  return mean(micros.flat());
}

export async function measureGrowth(cases: Cases): Promise<void> {
  const generator = mersenne(1);
  const word = (): string =>
    String.fromCharCode(...Array.from({ length: WORD_LETTERS }, () => uniformInt(generator, 0x61, 0x7a)));
  const oneOfEach = (factor: number, label = `${factor}`): Case[] =>
    SHAPES.map(({ name, size, kind, make }) => {
      const { source, text } = make(factor * size, word);
      return cases.of(`${name} ${label}`, kind, source, [text]);
    });
  const smallCases = (label?: string): Case[] =>
    Array.from({ length: FACTOR }, () => oneOfEach(1, label)).flat();

  // Both sizes get as many tokens, in turns, so that they share the collector's pauses evenly.
  const measured = Array.from({ length: ROUNDS }, () => [...smallCases(), ...oneOfEach(FACTOR)]).flat();
  // One-off costs would fall on the small cases and flatter the ratio, so other cases come first.
  const run = await runEngine('Bridle', [...smallCases('warm-up'), ...measured]);
  printTable(
    'Mask and accept per token as cases grow. Every constraint is new, and is followed once.',
    ['', '1× (µs)', `${FACTOR}× (µs)`, 'growth'],
    SHAPES.map(({ name, size }) => {
      const [small, large] = [costOf(run, `${name} 1`), costOf(run, `${name} ${FACTOR}`)];
      return [`${name}, ${size} to ${FACTOR * size}`, small, large, times(Number(large) / Number(small))];
    }),
  );
}
