import { quote } from '../../../ir/diagnostic.ts';
import { isObject, type Json, type JsonObject } from '../document/json.ts';
import type { SchemaPlace } from '../document/place.ts';
import type { SchemaReport } from '../report.ts';
import { keywordMeantBy, isStrayProperty } from './near-misses.ts';
import { meaningsOfType } from './type-names.ts';
import { TOPICS } from './vocabulary.ts';

const isEmpty = (value: Json): boolean => typeof value === 'object' && Object.keys(value ?? {}).length === 0;

/** Go and Python write a field that is not set as `null` or `""`, and PHP and Lua mix up empty lists and maps. */
function isUnset(keyword: string, schema: JsonObject): boolean {
  const value = schema[keyword];
  if (keyword === 'const') return false;
  // Alone, it is more likely YAML's unquoted name of the type.
  if (keyword === 'type' && value === null)
    return Object.entries(schema).some(
      ([other, held]) => held === null && other !== 'type' && other !== 'default',
    );
  if (keyword === 'type') return value === '';
  return value === null || (/^(properties|patternProperties|required)$/.test(keyword) && isEmpty(value));
}

/** The keys under which APIs hold a schema, with what they call the object around it. */
const WRAPPERS = new Map([
  ['schema', "OpenAI's wrapper of a schema"],
  ['json_schema', "OpenAI's response format"],
  ['function', 'a tool'],
  ['parameters', 'a tool'],
  ['input_schema', 'a tool'],
  ['inputSchema', 'a tool'],
]);
const WRAPPER_FIELDS = /^(name|title|description|strict|type|annotations|outputSchema)$/;

/** The key that holds the schema, if this is an API's object around one. */
function wrappedKeyOf(schema: JsonObject): string | undefined {
  const [key, other] = Object.keys(schema).filter((name) => !WRAPPER_FIELDS.test(name));
  const isWrapper = other === undefined && WRAPPERS.has(key) && isObject(schema[key]);
  return isWrapper ? key : undefined;
}

function innermostKeys(schema: JsonObject): string[] {
  const key = wrappedKeyOf(schema);
  return key === undefined ? [] : [key, ...innermostKeys(schema[key] as JsonObject)];
}

function reportUnknown(report: SchemaReport, place: SchemaPlace, schema: JsonObject): void {
  const keyword = `${place.key}`;
  const meant = keywordMeantBy(keyword, schema);
  if (meant) report.slip('keyword_misspelt', place, `is not a keyword. Did you mean ${quote(meant)}?`);
  else if (
    !schema.properties &&
    (schema.type === 'object' || !place.parent?.parent) &&
    isStrayProperty(keyword, place.value)
  )
    report.warning(
      'keyword_unknown',
      place,
      'constrains nothing: it is not a keyword. If it is a property, put it inside `properties`.',
    );
  else report.annotation('keyword_unknown', place, 'it is not a known keyword.');
}

/**
 * The keywords of a schema that constrain it. It reports those that will not be enforced, and removes those that are
 * not set, so that no reader meets them.
 */
export function surveyKeywords(report: SchemaReport, place: SchemaPlace): string[] {
  const schema = place.value as JsonObject;
  const wrapped = innermostKeys(schema);
  if (wrapped.length > 0) {
    const predicate = `is ${WRAPPERS.get(wrapped[0])}, which as a schema constrains nothing. Give its ${quote(wrapped.join('.'))} alone.`;
    report.slip('schema_wrapped', place, predicate);
    return meaningsOfType(schema.type ?? null) ? ['type'] : [];
  }
  const known = Object.keys(schema).filter((keyword) => TOPICS.has(keyword));
  for (const keyword of known.filter((name) => isUnset(name, schema)))
    Reflect.deleteProperty(schema, keyword);
  if (schema.required === true && place.parent && place.parent.key !== 'properties')
    report.warning(
      'keyword_ignored',
      place.child('required') as SchemaPlace,
      'is ignored: only a property can say of itself that it is required.',
    );
  return Object.keys(schema).filter((keyword) => {
    const topic = TOPICS.get(keyword);
    if (topic === 'refused')
      report.unsupported(place.child(keyword) as SchemaPlace, 'formats are not compared.');
    else if (!topic) reportUnknown(report, place.child(keyword) as SchemaPlace, schema);
    return topic && topic !== 'note';
  });
}
