import type { DiagramData } from '../../grammar/explain/diagram-types.ts';
import type { Explanation, PathStep } from '../../grammar/explain/types.ts';
import { Judge } from '../../grammar/explain/verdict.ts';
import { GrammarError } from '../../grammar/ir/diagnostic.ts';
import type { RuleSet } from '../../grammar/ir/rule-set.ts';
import { compiled } from '../check/compiled.ts';
import type { Constraint } from '../constraint.ts';
import { fits, type Judgement, type JudgeText } from './judgement.ts';
import { loadOutline, loadReply } from './load-outline.ts';
import type { Calling } from './tools-reply.ts';

/** Each is kept for as long as its constraint stays compiled, since every move of the caret asks for it. */
const judges = new WeakMap<RuleSet, Promise<JudgeText>>();

async function judgeOf(constraint: Constraint): Promise<JudgeText> {
  const { ruleSet } = await compiled(constraint);
  const judge = judges.get(ruleSet) ?? createJudge(constraint, ruleSet);
  judges.set(ruleSet, judge);
  return judge;
}

/** A schema or tools judge the value that a text spells, and every other constraint the text. */
async function createJudge(constraint: Constraint, ruleSet: RuleSet): Promise<JudgeText> {
  if (constraint.kind === 'schema' || constraint.kind === 'tools')
    return (await import('./value-verdicts.ts')).valueJudgeOf(constraint, ruleSet);
  const judge = new Judge(ruleSet);
  return (text) => judge.verdict(text);
}

async function verdicts(constraint: Constraint, texts: string[]): Promise<Judgement[]> {
  const judge = await judgeOf(constraint);
  return texts.map((text) => {
    try {
      return judge(text);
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
  const judgement = (await judgeOf(constraint))(text);
  const isWhole = fits(judgement) || judgement.outcome === 'invalid';
  const offset = isWhole || !('offset' in judgement) ? text.length : judgement.offset;
  if (caret > offset) return [];
  const at = isWhole ? Math.max(0, Math.min(caret, offset - 1)) : caret;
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
