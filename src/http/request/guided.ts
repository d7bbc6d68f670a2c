import * as v from 'valibot';
import { escapeRegex } from '../../grammar/frontends/regex/escape.ts';
import { isLark } from '../../grammar/frontends/lark/is-lark.ts';
import type { ConstraintFields } from '../../request/request.ts';
import { aBoolean, anObject, aString, nonEmptyListOf } from '../../request/validate.ts';
import { constraintOf, type Given } from './constraint.ts';
import type { Fields } from './fields.ts';

const aSchemaOrText = v.union([anObject, aBoolean, aString], 'a schema or its JSON text');
const someChoices = nonEmptyListOf(aString, 'an array of at least one string');

/** vLLM's constraints: its older `guided_*` fields, and `structured_outputs`, which has the same without the prefix. */
export function readGuidedFields(body: Fields): Given[] {
  const outputs = body.object('structured_outputs');
  // There is one backend, and nothing to fall back to.
  body.skip('guided_decoding_backend');
  outputs.skip('disable_fallback');
  body.refuse('structural_tag', 'use "tools", or a lazy grammar');
  outputs.refuse('structural_tag', 'use "tools", or a lazy grammar');
  const wantsObject = outputs.get('json_object', aBoolean);
  const given: Given[] = [
    ...readKinds(body, 'guided_'),
    ...readKinds(outputs, ''),
    [outputs.field('json_object'), wantsObject ? constraintOf({}) : undefined],
  ];
  for (const name of ['disable_any_whitespace', 'disable_additional_properties'])
    outputs.ignore(name, 'use "schema_options"', false);
  outputs.refuseOthers('the constraints are "json", "json_object", "regex", "choice" and "grammar"');
  return given;
}

function readKinds(fields: Fields, prefix: string): Given[] {
  function read<T>(
    kind: string,
    schema: v.GenericSchema<unknown, T>,
    convert: (given: T) => Given[1],
  ): Given {
    const given = fields.get(prefix + kind, schema);
    return [fields.field(prefix + kind), given === undefined || given === '' ? undefined : convert(given)];
  }
  fields.ignore(`${prefix}whitespace_pattern`, 'set "whitespace" in "schema_options"');
  return [
    read('json', aSchemaOrText, (schema) => (typeof schema === 'string' ? { schema } : constraintOf(schema))),
    read('regex', aString, (regex) => ({ regex })),
    read('choice', someChoices, anyOf),
    read('grammar', aString, (grammar) => (isLark(grammar) ? { lark: grammar } : { grammar })),
  ];
}

function anyOf(choices: string[]): ConstraintFields {
  const literals = choices.map(escapeRegex);
  return { regex: new RegExp(literals.join('|'), 'u') };
}
