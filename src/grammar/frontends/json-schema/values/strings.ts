import type { RegularJudge } from '../../../automata/regular-judge.ts';
import { ANY_TEXT, choice, complement, intersection } from '../../../ir/build.ts';
import type { Expression } from '../../../ir/expression.ts';
import type { Compilation } from './compilation.ts';

/** A set of strings, listed or as a regular expression. A set that is sure to be empty is the empty list. */
export type Strings = readonly string[] | Expression;

export const NO_STRINGS: Strings = [];

export function isListed(strings: Strings): strings is readonly string[] {
  return Array.isArray(strings);
}

export function hasNoString(strings: Strings): boolean {
  return isListed(strings) && strings.length === 0;
}

export function expressionOf(strings: Strings): Expression {
  return isListed(strings) ? choice(strings.filter((text) => text.isWellFormed())) : strings;
}

function keep(
  judge: RegularJudge,
  listed: readonly string[],
  other: Strings,
  wanted: boolean,
): readonly string[] {
  if (!isListed(other)) return listed.filter((text) => judge.matches(other, text) === wanted);
  const members = new Set(other);
  return listed.filter((text) => members.has(text) === wanted);
}

/** Where valid strings that a format leaves out could be in both, the result keeps the format, for a negation to find. */
export function intersectStrings(compilation: Compilation, a: Strings, b: Strings): Strings {
  const { judge, partialFormats } = compilation;
  if (a === ANY_TEXT || b === ANY_TEXT) return a === ANY_TEXT ? b : a;
  if (isListed(a)) {
    const kept = keep(judge, a, b, true);
    if (isListed(b) || kept.length === a.length) return kept;
    const widest = partialFormats.widen(b);
    const isSure = widest === b || keep(judge, a, widest, true).length <= kept.length;
    return isSure ? kept : intersection([expressionOf(a), b]);
  }
  if (isListed(b)) return intersectStrings(compilation, b, a);
  const both = intersection([a, b]);
  return judge.isEmpty(both) && judge.isEmpty(partialFormats.widen(both)) ? NO_STRINGS : both;
}

export function subtractStrings(compilation: Compilation, a: Strings, b: Strings): Strings {
  const { judge, partialFormats, report } = compilation;
  if (b === ANY_TEXT) return NO_STRINGS;
  if (isListed(a)) {
    const kept = keep(judge, a, b, false);
    if (isListed(b)) return kept;
    const sure = keep(judge, kept, partialFormats.widen(b), false);
    if (sure.length < kept.length) partialFormats.refuseNegation(report, b);
    return sure;
  }
  if (hasNoString(intersectStrings(compilation, a, b))) return a;
  const removed = expressionOf(b);
  const rest = intersectStrings(compilation, a, complement(removed));
  const known = a.kind === 'intersection' ? a.items : [a];
  if (hasNoString(rest) || !partialFormats.refuseNegation(report, removed, known)) return rest;
  // For the caller who ignores the refusal: no string that might have the format.
  return intersectStrings(compilation, a, complement(partialFormats.widen(removed)));
}

export function uniteStrings(sets: readonly Strings[]): Strings {
  if (sets.includes(ANY_TEXT)) return ANY_TEXT;
  return sets.every(isListed) ? [...new Set(sets.flat())] : choice(sets.map(expressionOf));
}
