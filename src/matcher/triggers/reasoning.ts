import {
  ANY_TEXT,
  anyOf,
  choice,
  complement,
  optional,
  reference,
  repeat,
  sequence,
} from '../../ir/build.ts';
import type { Constraint, Expression } from '../../ir/expression.ts';

/** A block of free text that may come before the answer. */
export interface ReasoningBlock {
  /** Its markers, such as `<think>` and `</think>`. Either may be a control token's spelling. */
  open: string;
  close: string;
  /** Whether the prompt has opened it. If not, the output may open it with its first bytes. */
  isOpen: boolean;
}

/** Models write a blank line after the block. These newlines belong to neither the block nor the answer. */
export const MOST_NEWLINES_AFTER_REASONING = 2;

/** The block and then the grammar, as one ordinary constraint. */
export function afterReasoning({ root, source }: Constraint, block: ReasoningBlock): Constraint {
  const gap = repeat(anyOf('\n'), 0, MOST_NEWLINES_AFTER_REASONING);
  const rest = sequence([textBefore(block.close), block.close, gap]);
  const reasoning = block.isOpen ? rest : optional(sequence([block.open, rest]));
  return { root: { name: 'reply', body: sequence([reasoning, reference(root)]) }, source };
}

/** Text after which `marker` would be the first of its kind, even if it can overlap itself. */
function textBefore(marker: string): Expression {
  const characters = [...marker];
  const overlaps = characters
    .map((_, count) => characters.slice(0, count).join(''))
    .filter((head) => head !== '' && (head + marker).startsWith(marker));
  return complement(sequence([ANY_TEXT, choice([sequence([marker, ANY_TEXT]), ...overlaps])]));
}
