import { locate } from '../ir/diagnostic.ts';
import type { RuleSet } from '../ir/rule-set.ts';
import { nodesOf, rulesFrom } from '../ir/rule-graph.ts';
import { PrefixReader } from './prefix-reader.ts';
import type { Explanation, Verdict } from './types.ts';
import { listOf, showText } from './wording.ts';

/** Judges texts against one rule set, with no vocabulary. Its methods throw a GrammarError past the work limit. */
export class Judge {
  readonly needsVocabulary: boolean;
  readonly #reader: PrefixReader;

  constructor(ruleSet: RuleSet) {
    this.needsVocabulary = namesTokens(ruleSet);
    this.#reader = new PrefixReader(ruleSet);
  }

  verdict(text: string): Verdict {
    const { state, offset } = this.#reader.read(text);
    return {
      outcome: offset < text.length ? 'rejected' : state.ends ? 'match' : 'unfinished',
      offset,
      ...lineAndColumn(text, offset),
      expected: this.#reader.expected(state),
      needsVocabulary: this.needsVocabulary,
    };
  }

  /** What may follow `before`, and why each candidate may not. The empty candidate stands for the end. */
  next(before: string, candidates: readonly string[]): Omit<Explanation, 'path'> | undefined {
    const reader = this.#reader;
    const start = reader.read(before);
    if (start.offset < before.length) return undefined;
    const blocked = candidates.map((candidate) => {
      const { state, offset } = reader.read(candidate, start.state);
      if (candidate === '' ? state.ends : offset === candidate.length) return undefined;
      const place = offset > 0 ? `after ${showText(candidate.slice(0, offset))}, ` : '';
      return `${place}needs ${listOf(reader.expected(state))}`;
    });
    return { expected: reader.expected(start.state), blocked };
  }
}

function lineAndColumn(text: string, offset: number): { line: number; column: number } {
  const span = { from: offset, to: offset };
  const [{ line, column }] = locate([{ severity: 'info', code: '', message: '', span }], text);
  return { line, column };
}

function namesTokens({ root }: RuleSet): boolean {
  return [...rulesFrom(root)].some(({ body }) => [...nodesOf(body)].some(({ kind }) => kind === 'token'));
}
