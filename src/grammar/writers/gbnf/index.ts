import type { Rule } from '../../ir/expression.ts';
import { withinStack } from '../../ir/limits.ts';
import { Builder } from './builder.ts';
import { splitLargeCounts } from './counts.ts';
import { removeLeftRecursion } from './left-recursion.ts';
import { lower } from './lower.ts';
import { dropHollowRules, NonEmpty, removeEmptyLoops } from './non-empty.ts';
import { print } from './printer.ts';

const ORDER_NOTE = '# Keys keep their declared order here, although the schema allows other orders too.\n';
const REPEATS_NOTE = '# GBNF cannot remember, so a key that the schema does not declare may come twice.\n';

/** GBNF that llama.cpp loads, with exactly the sentences of `source`, or a comment on those that differ. */
export function writeGbnf(source: Rule): string {
  const builder = new Builder();
  const nonEmpty = new NonEmpty(builder);
  // The passes change this copy in place.
  const { root, ordersKeys, allowsRepeats } = withinStack(() => lower(builder, source));
  dropHollowRules(builder, root);
  removeLeftRecursion(builder, nonEmpty, root);
  removeEmptyLoops(builder, nonEmpty, root);
  splitLargeCounts(builder, root);
  return (ordersKeys ? ORDER_NOTE : '') + (allowsRepeats ? REPEATS_NOTE : '') + print(root);
}
