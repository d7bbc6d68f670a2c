import type { ModelReader } from '../decode/model-reader.ts';
import { logSum, modelOdds } from '../sampling/odds.ts';

/**
 * How much it counts against a label that the model would rather have left all the labels on the way. In full, a
 * long or oddly spelt label loses to a short one whatever the text says. A quarter did best on the tasks tried.
 */
const WEIGHT_OF_STRAYING = 0.25;

export interface LabelScore {
  /** The model's own, for all of the label's tokens. */
  logprob: number;
  /** What labels are compared by. It is a logarithm too. */
  score: number;
}

/** A start that one or more labels have. */
interface Branch {
  next: Map<number, Branch>;
  /** Of its last token, once that has been read. */
  step?: LabelScore;
}

/** Scores labels of which none starts another. Each takes at most one pass, and what they share is read once. */
export async function labelScores(model: ModelReader, labels: readonly number[][]): Promise<LabelScore[]> {
  const root: Branch = { next: new Map() };
  const paths = labels.map((tokens) => {
    const path = [root];
    for (const token of tokens) {
      const { next } = path[path.length - 1];
      if (!next.has(token)) next.set(token, { next: new Map() });
      path.push(next.get(token) as Branch);
    }
    return path;
  });

  // In this order, the labels that share a start follow one another, and find it in the cache.
  const order = [...labels.keys()].sort((a, b) => (labels[a].join() < labels[b].join() ? -1 : 1));
  for (const index of order) {
    const [tokens, path] = [labels[index], paths[index]];
    const known = path.slice(1).findIndex(({ step }) => !step);
    if (known < 0) continue;
    const rows = await model.read(tokens.slice(0, -1), tokens.length - known);
    rows.forEach((logits, row) => scoreSteps(path[known + row], logits));
  }
  return paths.map((path) => {
    const total = (part: keyof LabelScore): number =>
      path.reduce((sum, { step }) => sum + (step?.[part] ?? 0), 0);
    return { logprob: total('logprob'), score: total('score') };
  });
}

function scoreSteps({ next }: Branch, logits: Float32Array): void {
  const odds = modelOdds(logits);
  const staying = logSum(Array.from(next.keys(), odds.logprobOf));
  for (const [token, branch] of next) {
    const logprob = odds.logprobOf(token);
    branch.step = {
      logprob,
      score: logprob === -Infinity ? logprob : logprob - (1 - WEIGHT_OF_STRAYING) * staying,
    };
  }
}
