import { isError, type Finding } from '../../ir/diagnostic.ts';
import type { Expression, Span } from '../../ir/expression.ts';
import { isStackOverflow, LIMITS, stackLimitError } from '../../ir/limits.ts';
import { anchoredExpression } from './anchors.ts';
import { finding, Refusal } from './findings.ts';
import { lookaheadExpression } from './lookaheads.ts';
import { Budget } from './machine/budget.ts';
import { machineFor } from './machine/index.ts';
import { parse } from './parse.ts';
import { Holds, type Tree } from './tree.ts';

interface RegexOptions {
  flags: string;
  /** Whether the regex must match the entire text, or some part of it. */
  match: 'whole' | 'anywhere';
  /** Told of the steps that building an automaton takes, so that many regexes can share a limit. */
  onSteps?: (steps: number) => void;
}

interface RegexReading {
  /** Regular. Absent when a finding is an error. */
  expression?: Expression;
  findings: Finding[];
}

/** Taking anchors out of a tree makes it several times deeper. */
const DEEPEST_ANCHORED_TREE = 50;
const NOWHERE: Span = { from: 0, to: 0 };

/** Never throws on bad input. */
export function readRegex(source: string, options: RegexOptions): RegexReading {
  const findings: Finding[] = [];
  try {
    if (typeof source !== 'string')
      throw new Refusal(finding('regex_not_text', NOWHERE, source === null ? 'null' : typeof source));
    if (source.length > LIMITS.sourceLength) throw new Refusal(finding('limit_source', NOWHERE));
    const tree = parse(source, options.flags, findings);
    return findings.some(isError)
      ? { findings }
      : { expression: lower(tree, source, options, findings), findings };
  } catch (error) {
    if (isStackOverflow(error)) return { findings: stackLimitError().diagnostics };
    if (!(error instanceof Refusal)) throw error;
    return { findings: [...findings, error.finding] };
  }
}

/** Takes the simplest form that can express the tree. */
function lower(
  tree: Tree,
  source: string,
  { flags, match, onSteps }: RegexOptions,
  findings: Finding[],
): Expression {
  const anywhere = match === 'anywhere';
  if (!tree.holds || (tree.holds === Holds.Anchor && tree.depth <= DEEPEST_ANCHORED_TREE)) {
    const narrowed: Span[] = [];
    const expression = anchoredExpression(tree, anywhere, narrowed);
    const [span] = narrowed;
    if (span) findings.push(finding('regex_astral_narrowed', span, source.slice(span.from, span.to)));
    return expression;
  }
  const key = `regex ${match} /${source}/${flags}`;
  return (
    lookaheadExpression(tree, anywhere) ??
    machineFor(tree, { key, anywhere, unicode: flags.includes('u') }, new Budget(source, onSteps))
  );
}
