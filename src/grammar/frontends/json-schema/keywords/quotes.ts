import { ANY_CHARACTER, repeat } from '../../../ir/build.ts';
import { LIMITS } from '../../../ir/limits.ts';
import type { SchemaPlace } from '../document/place.ts';
import { SOURCE_TO_COME } from '../options.ts';
import { spansOf } from '../values/spans.ts';
import { hasNoString, intersectStrings } from '../values/strings.ts';
import type { Values } from '../values/values.ts';
import { readFlag, type KeywordReader } from './reader.ts';

const SOME_TEXT = repeat(ANY_CHARACTER, 1);

/** What `x-quote` leaves of a schema's other values. */
export function applyQuote(reader: KeywordReader, schema: SchemaPlace, values: Values): Values {
  const { report, source } = reader;
  const place = schema.child('x-quote');
  if (!place || !readFlag(reader, place)) return values;
  if (hasNoString(values.strings)) {
    const cause = 'only a string can be a quote, and this schema allows none. Mark the strings inside it.';
    return report.unsupported(place, cause) ?? values;
  }
  if (source === undefined)
    return report.unsupported(place, 'there is no text to quote from. Give one as `source`.') ?? values;
  if (source === SOURCE_TO_COME) {
    report.note(
      'quote_without_source',
      place,
      'holds the string to the prompt when a model runs. Tests and samples have no prompt, and take any text there.',
    );
    return { ...values, strings: intersectStrings(reader, values.strings, SOME_TEXT) };
  }
  if (source.length > LIMITS.quotedLength) {
    const [length, limit] = [source.length, LIMITS.quotedLength].map((count) => count.toLocaleString('en'));
    const predicate = `has a source of ${length} characters, which is over the limit of ${limit}.`;
    throw report.fail('limit_quoted_length', place, predicate);
  }
  return { ...values, strings: intersectStrings(reader, values.strings, spansOf(source)) };
}
