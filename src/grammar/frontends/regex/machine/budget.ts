import { finding, Refusal } from '../findings.ts';

/** What one regex's automaton may take. docs/limits.md lists these for users. */
const MACHINE_LIMITS = {
  states: 20_000,
  steps: 4_000_000,
  /** Places in the regex that one state waits on. Recursion over formulas relies on it. */
  'open alternatives': 1_000,
};

/** Refuses a regex as soon as its automaton is seen to be too large. */
export class Budget {
  readonly #source: string;
  readonly #onSteps: ((steps: number) => void) | undefined;
  #steps = 0;

  constructor(source: string, onSteps?: (steps: number) => void) {
    this.#onSteps = onSteps;
    this.#source = source;
  }

  spend(steps: number): void {
    this.check('steps', (this.#steps += steps));
    this.#onSteps?.(steps);
  }

  check(name: keyof typeof MACHINE_LIMITS, amount: number): void {
    if (amount <= MACHINE_LIMITS[name]) return;
    const limit = `${MACHINE_LIMITS[name].toLocaleString('en')} ${name}`;
    throw new Refusal(finding('limit_automaton', { from: 0, to: this.#source.length }, this.#source, limit));
  }
}
