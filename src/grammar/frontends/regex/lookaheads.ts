import { ANY_TEXT, choice, complement, intersection, sequence } from '../../ir/build.ts';
import { EMPTY, type Expression } from '../../ir/expression.ts';
import { emptyPart } from './nullable.ts';
import { plainExpression, plainSequence } from './plain.ts';
import { hasSurrogate } from './symbol-sets.ts';
import { nodesIn, TEXT_START, type Tree } from './tree.ts';

/** Each nests the expression deeper. */
const MOST_ASSERTING_NODES = 100;

/**
 * Lookaheads outside repetitions as intersections and complements, which keep counts as counters.
 * Undefined for a tree that needs more than that.
 */
export function lookaheadExpression(tree: Tree, anywhere: boolean): Expression | undefined {
  const nodes = nodesIn(tree);
  if (nodes.filter(({ holds }) => holds).length > MOST_ASSERTING_NODES) return undefined;
  // Dropping half a character inside a negative lookahead would let more text through.
  if (nodes.some((node) => node.kind === 'symbol' && hasSurrogate(node.set))) return undefined;
  if (!anywhere) return followedBy(tree, EMPTY, true);
  return anyOption(tree.kind === 'choice' ? tree.items : [tree], (option) => {
    const items = option.kind === 'sequence' ? option.items : [option];
    const anchored = items.slice(0, firstWide(items)).includes(TEXT_START);
    const match = followedBy(option, ANY_TEXT, anchored);
    return match && sequence([anchored ? EMPTY : ANY_TEXT, match]);
  });
}

/** The remainder of a text in which `tree` matches here, and all that comes after it fits `rest`. */
function followedBy(tree: Tree, rest: Expression, atStart: boolean): Expression | undefined {
  if (!tree.holds) return sequence([plainExpression(tree), rest]);
  switch (tree.kind) {
    case 'start':
      return atStart ? rest : undefined;
    case 'end':
      return emptyPart(rest);
    case 'lookahead': {
      const ahead = followedBy(tree.item, ANY_TEXT, atStart);
      return ahead && intersection([tree.negated ? complement(ahead) : ahead, rest]);
    }
    case 'choice':
      return anyOption(tree.items, (item) => followedBy(item, rest, atStart));
    case 'sequence':
      return allFollowedBy(tree.items, rest, atStart);
    case 'repeat': {
      const once = tree.max === 1 ? followedBy(tree.item, rest, atStart) : undefined;
      return once && tree.min === 0 ? choice([once, rest]) : once;
    }
    default:
      return undefined;
  }
}

function allFollowedBy(items: readonly Tree[], rest: Expression, atStart: boolean): Expression | undefined {
  const lastAtStart = atStart ? firstWide(items) : -1;
  let remainder: Expression | undefined = rest;
  for (let from = items.length, to = from; remainder && to > 0; to = from) {
    while (from > 0 && !items[from - 1].holds) from--;
    if (from < to) remainder = sequence([plainSequence(items.slice(from, to), []), remainder]);
    else remainder = followedBy(items[--from], remainder, from <= lastAtStart);
  }
  return remainder;
}

/** The index of the first item that may take up characters. */
function firstWide(items: readonly Tree[]): number {
  const index = items.findIndex(({ kind }) => kind !== 'start' && kind !== 'lookahead');
  return index < 0 ? items.length : index;
}

function anyOption(
  trees: readonly Tree[],
  lower: (tree: Tree) => Expression | undefined,
): Expression | undefined {
  const options = trees.map(lower);
  return options.every((option) => option !== undefined) ? choice(options) : undefined;
}
