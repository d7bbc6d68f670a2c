import type { Expression, Reference, Rule } from '../../../ir/expression.ts';
import { LIMITS } from '../../../ir/limits.ts';
import { Refusal } from '../../regex/findings.ts';
import { finding, NOWHERE } from '../findings.ts';

/** What the lexer reads in one piece. It never matches the empty text. */
export interface Terminal extends Rule {
  readonly role: 'greedy' | 'lazy' | 'ignored' | 'json' | 'token';
  /** What the lexer sees of it: of JSON only the first character, and of a token nothing. */
  readonly lexed: Expression;
  /** Otherwise its name is its spelling. */
  readonly isNamed?: boolean;
  /** As it was written. Its uses are then optional. */
  readonly mayBeEmpty?: boolean;
}

/** One place where a rule has a terminal. */
export interface Use extends Reference {
  readonly rule: Terminal;
}

export function isUse(expression: Expression): expression is Use {
  return expression.kind === 'reference' && 'role' in expression.rule;
}

/** What `%ignore` allows between terminals. */
export interface Ignoring {
  terminal: Terminal;
  /** Whether the output may start with it. */
  atStart: boolean;
  /** Whether one match is the most between two terminals. */
  once: boolean;
}

/** Counts the steps of one analysis. @throws {Refusal} past the limit. */
export class Effort {
  #steps = 0;

  spend(steps: number): void {
    if ((this.#steps += steps) > LIMITS.work) throw new Refusal(finding('limit_lexer', NOWHERE));
  }
}

/** The value at `key`, which is made if it is not there yet. */
export function cached<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as Value;
}
