import type { RegularJudge } from '../../../automata/regular-judge.ts';
import { ANY_TEXT, choice, complement, intersection } from '../../../ir/build.ts';
import type { Expression } from '../../../ir/expression.ts';
import { nodesOf } from '../../../ir/rule-graph.ts';
import type { Context } from './context.ts';

/** A set of strings, listed or as a regular expression. An empty set is always the empty list. */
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

function keep(judge: RegularJudge, listed: readonly string[], other: Strings, wanted: boolean): Strings {
  if (!isListed(other)) return listed.filter((text) => judge.matches(other, text) === wanted);
  const members = new Set(other);
  return listed.filter((text) => members.has(text) === wanted);
}

export function intersectStrings(judge: RegularJudge, a: Strings, b: Strings): Strings {
  if (a === ANY_TEXT || b === ANY_TEXT) return a === ANY_TEXT ? b : a;
  if (isListed(a)) return keep(judge, a, b, true);
  if (isListed(b)) return keep(judge, b, a, true);
  const both = intersection([a, b]);
  return judge.isEmpty(both) ? NO_STRINGS : both;
}

export function subtractStrings({ judge, partialFormats, report }: Context, a: Strings, b: Strings): Strings {
  if (b === ANY_TEXT) return NO_STRINGS;
  if (isListed(a)) return keep(judge, a, b, false);
  if (hasNoString(intersectStrings(judge, a, b))) return a;
  const removed = expressionOf(b);
  const rest = intersectStrings(judge, a, complement(removed));
  if (hasNoString(rest) || partialFormats.size === 0) return rest;
  const ownConditions = a.kind === 'intersection' ? a.items : [a];
  for (const node of nodesOf(removed)) {
    const place = ownConditions.includes(node) ? undefined : partialFormats.get(node);
    if (place)
      report.unsupported(
        place,
        'under `not`, `oneOf` or `if` it needs all the invalid strings of the format, which no grammar tells exactly.',
      );
  }
  return rest;
}

export function uniteStrings(sets: readonly Strings[]): Strings {
  if (sets.includes(ANY_TEXT)) return ANY_TEXT;
  return sets.every(isListed) ? [...new Set(sets.flat())] : choice(sets.map(expressionOf));
}
