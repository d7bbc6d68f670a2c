import {
  ANY_CHARACTER,
  ANY_TEXT,
  anyOf,
  choice,
  complement,
  intersection,
  repeat,
  sequence,
  type Piece,
} from '../../ir/build.ts';
import { NOTHING, type Expression } from '../../ir/expression.ts';
import { WHITESPACE, type Head } from './parts.ts';

const ANY_WHITESPACE = repeat(anyOf(WHITESPACE));

function piecesOf(head: Head): Piece[] {
  return head.flatMap((part): Piece[] => (typeof part === 'string' ? [...part] : [ANY_WHITESPACE]));
}

/** Text that does not hold the opener or, if `isAnchored`, does not start with it. */
export function textWithout(opener: readonly Head[], isAnchored: boolean): Expression {
  const openers = choice(opener.map((head) => sequence(piecesOf(head))));
  return complement(sequence([isAnchored ? ANY_WHITESPACE : ANY_TEXT, openers, ANY_TEXT]));
}

/** Text after which an opener is the first one: it holds none, and does not end in the start of one. */
export function textBefore(opener: readonly Head[]): Expression {
  const starts = opener.map((head) =>
    piecesOf(head).reduceRight<Expression>((rest, piece) => sequence([piece, choice(['', rest])]), NOTHING),
  );
  const begun = intersection([choice(starts), repeat(ANY_CHARACTER, 1)]);
  return intersection([textWithout(opener, false), complement(sequence([ANY_TEXT, begun]))]);
}
