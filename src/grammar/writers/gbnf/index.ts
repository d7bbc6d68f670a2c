import { GrammarError } from '../../ir/diagnostic.ts';
import type { Rule } from '../../ir/expression.ts';
import { withinStack } from '../../ir/limits.ts';
import { WRITER_LIMITS } from '../errors.ts';
import { Builder } from './builder.ts';
import { splitLargeCounts } from './counts.ts';
import { removeLeftRecursion } from './left-recursion.ts';
import { lower, type Counting } from './lower.ts';
import { dropHollowRules, NonEmpty, removeEmptyLoops } from './non-empty.ts';
import { print } from './printer.ts';

const ORDER_NOTE = '# Keys keep their declared order here, although the schema allows other orders too.\n';
const REPEATS_NOTE = '# GBNF cannot remember, so a key that the schema does not declare may come twice.\n';
const FINE: Counting = { mostStates: WRITER_LIMITS.states, blocks: 48, longestMixedBlock: 200 };
const COARSE: Counting = { mostStates: 500, blocks: 24, longestMixedBlock: 0 };

/** A key may hold a line break, which would end the comment. */
function lengthNote(pointer: string): string {
  const subject = pointer ? `the string at ${JSON.stringify(`#${pointer}`)}` : 'the text';
  return `# The length of ${subject} is counted in blocks. None that is too long fits, but some near the limit do not either.\n`;
}

/** GBNF that llama.cpp loads, with exactly the sentences of `source`, or a comment on those that differ. */
export function writeGbnf(source: Rule): string {
  try {
    return write(source, FINE);
  } catch (error) {
    // Several fine counts may be too much together.
    if (!(error instanceof GrammarError) || !/^limit_export_(length|steps)$/.test(error.diagnostics[0].code))
      throw error;
    return write(source, COARSE);
  }
}

function write(source: Rule, counting: Counting): string {
  const builder = new Builder();
  const nonEmpty = new NonEmpty(builder);
  // The passes change this copy in place.
  const { root, ordersKeys, allowsRepeats, shortened } = withinStack(() => lower(builder, source, counting));
  dropHollowRules(builder, root);
  removeLeftRecursion(builder, nonEmpty, root);
  removeEmptyLoops(builder, nonEmpty, root);
  splitLargeCounts(builder, root);
  return (
    (ordersKeys ? ORDER_NOTE : '') +
    (allowsRepeats ? REPEATS_NOTE : '') +
    Array.from(shortened, lengthNote).join('') +
    print(root)
  );
}
