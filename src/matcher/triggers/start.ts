import { grammarError } from '../../ir/diagnostic.ts';
import type { Constraint } from '../../ir/expression.ts';
import type { MaskCache } from '../mask-cache.ts';
import { Position } from '../position.ts';
import { afterReasoning, type ReasoningBlock } from './reasoning.ts';
import type { MatcherOptions } from './trigger.ts';

export function startOf(
  cache: MaskCache,
  constraint: Constraint,
  { triggers = [] }: MatcherOptions,
  block?: ReasoningBlock,
): Position {
  if (triggers.length > 0) throw grammarError('trigger_unsupported', 'Triggers are not supported.');
  return Position.start(cache, block ? afterReasoning(constraint, block) : constraint);
}
