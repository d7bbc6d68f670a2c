import type { DiagramData } from '../../grammar/explain/diagram-types.ts';
import type { Explanation, PathStep, Verdict } from '../../grammar/explain/types.ts';
import { Judge } from '../../grammar/explain/verdict.ts';
import { GrammarError } from '../../grammar/ir/diagnostic.ts';
import { compiled } from '../check/compiled.ts';
import { isOfJson, type Constraint } from '../constraint.ts';
import { loadOutline, loadReply } from './load-outline.ts';
import type { Calling } from './tools-reply.ts';

/** A text can be past the work limit on its own, which must not cost the others their verdicts. */
export type Judgement = Judged | { outcome: 'refused'; reason: string };

interface Judged extends Verdict {
  /** For JSON that was rejected for its layout: the same value as a run would write it. */
  reformatted?: string;
}

async function verdicts(constraint: Constraint, texts: string[]): Promise<Judgement[]> {
  const judge = new Judge((await compiled(constraint)).ruleSet);
  const reformat = isOfJson(constraint)
    ? await (await import('./run-layout.ts')).runLayoutOf(constraint)
    : undefined;
  return texts.map((text) => {
    try {
      const verdict = judge.verdict(text);
      const reformatted = verdict.outcome === 'rejected' ? reformat?.(text) : undefined;
      // If the rejected character is still where it was, the layout is not the cause.
      const helps = reformatted !== undefined && !reformatted.startsWith(text.slice(0, verdict.offset + 1));
      return helps ? { ...verdict, reformatted } : verdict;
    } catch (error) {
      if (error instanceof GrammarError) return { outcome: 'refused', reason: error.message };
      throw error;
    }
  });
}

async function sample(constraint: Constraint, seed: number): Promise<string> {
  const { writeSample } = await import('../../grammar/writers/sample/sample-writer.ts');
  return writeSample((await compiled(constraint)).ruleSet.root, seed);
}

/** What reads the character after the caret in a test string, or the last one if that ends a match. */
async function pathAt(constraint: Constraint, text: string, caret: number): Promise<PathStep[]> {
  const { outcome, offset } = new Judge((await compiled(constraint)).ruleSet).verdict(text);
  if (caret > offset) return [];
  const at = outcome === 'match' ? Math.max(0, Math.min(caret, offset - 1)) : caret;
  return (await loadOutline(constraint)).pathAt(text.slice(0, offset), at);
}

/** For one step of a model's reply. The empty candidate stands for its end. With tools, give the run's `calling`. */
async function explainAt(
  constraint: Constraint,
  textBefore: string,
  candidates: string[],
  calling: Calling = {},
): Promise<Explanation> {
  const { ruleSet, outline } = await loadReply(constraint, calling);
  const next = new Judge(ruleSet).next(textBefore, candidates);
  if (!next) return { path: [], expected: [], blocked: candidates.map(() => undefined) };
  const read = next.blocked[0] === undefined ? (candidates[0] ?? '') : '';
  // Most tokens are a space and a word, and the space often ends the rule before the word's.
  const telling = textBefore.length + Math.max(0, read.search(/\S/));
  return { ...next, path: outline.pathAt(textBefore + read, telling) };
}

async function diagram(constraint: Constraint): Promise<DiagramData> {
  return (await loadOutline(constraint)).diagram();
}

/** The checking worker's answers about texts. They throw a GrammarError if the constraint has faults. */
export const explainChecks = { verdicts, sample, pathAt, explainAt, diagram };
