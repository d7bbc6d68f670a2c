import { quoteFinder } from '../../../grammar/frontends/json-schema/quoted-places.ts';
import type { ParsedRequest } from '../../../request/parse/parse-request.ts';
import { pointerAt, type Place } from '../place.ts';
import { SourceText } from './source-text.ts';

/** Which values of a reply are quotes, and of what. */
export interface Quotes {
  source: SourceText;
  /** In a call, whether any of the tools has a quote there. The grammar is still the judge of each text. */
  isAt(place: Place): boolean;
}

export function quotesOf({ constraint, tools }: ParsedRequest): Quotes | undefined {
  const { source, documents } = tools.schemaOptions ?? {};
  if (source === undefined) return undefined;
  const inAnswer = constraint?.kind === 'schema' ? [quoteFinder(constraint.source, documents)] : [];
  // A tool that cannot be called has not been compiled, and its schema may be faulty.
  let inCalls: typeof inAnswer | undefined;
  const { choice } = tools;
  const callable = tools.tools.filter(
    (tool) => typeof choice !== 'object' || tool.function.name === choice.function.name,
  );
  return {
    source: new SourceText(source),
    isAt(place) {
      const finders =
        place.call === undefined
          ? inAnswer
          : (inCalls ??= callable.map((tool) => quoteFinder(tool.function.parameters ?? true, documents)));
      return finders.some((isQuote) => isQuote(pointerAt(place)));
    },
  };
}
