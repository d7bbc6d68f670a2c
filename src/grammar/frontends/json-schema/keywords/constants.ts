import type { SchemaPlace } from '../document/place.ts';
import type { Compilation } from '../values/compilation.ts';
import type { Formula } from '../values/formula.ts';
import { exactly } from '../values/numbers.ts';
import { NO_VALUES, onlyArray, onlyObject, onlyValue, type Values } from '../values/values.ts';
import { isNumeral, readNumber } from './reader.ts';

/** The value of a `const` or of a member of an `enum`, with its digits and its order of keys as they were written. */
export function readConstant(compilation: Compilation, place: SchemaPlace, takesNumerals = false): Values {
  const { value, source } = place;
  if (typeof value === 'number' || (takesNumerals && isNumeral(value))) {
    const number = readNumber(compilation, place);
    return { ...NO_VALUES, numbers: number ? [exactly(number)] : [] };
  }
  if (source.isValueExact || typeof value !== 'object' || value === null)
    return onlyValue(compilation, value);
  const formulaOf = (member: SchemaPlace): Formula => compilation.formulas.constant(member.value, member);
  return Array.isArray(value)
    ? onlyArray(place.children().map(formulaOf))
    : onlyObject(place.children().map((member) => [`${member.key}`, formulaOf(member)]));
}
