/** What a keyword constrains. A note constrains nothing. */
export type Topic =
  | 'general'
  | 'number'
  | 'string'
  | 'format'
  | 'array'
  | 'object'
  | 'applicator'
  | 'unevaluated'
  | 'refused'
  | 'note';

const KEYWORDS: Record<Topic, string> = {
  general: 'type enum const x-quote',
  number: 'minimum maximum exclusiveMinimum exclusiveMaximum multipleOf',
  string: 'minLength maxLength pattern',
  format: 'format',
  array: 'items prefixItems additionalItems minItems maxItems contains minContains maxContains uniqueItems',
  object:
    'properties patternProperties additionalProperties propertyNames required minProperties maxProperties',
  applicator:
    '$ref $dynamicRef $recursiveRef allOf anyOf oneOf not if dependencies dependentRequired dependentSchemas',
  unevaluated: 'unevaluatedProperties unevaluatedItems',
  // Validators enforce these extensions of ajv-formats, so they may not pass as annotations.
  refused: 'formatMinimum formatMaximum formatExclusiveMinimum formatExclusiveMaximum',
  // `then`, `else` and `nullable` mean something only beside another keyword, which reads them.
  note: `then else nullable $schema $id id $anchor $dynamicAnchor $recursiveAnchor $vocabulary $comment $defs definitions
    title description default examples example deprecated readOnly writeOnly contentEncoding contentMediaType contentSchema`,
};

export const TOPICS: ReadonlyMap<string, Topic> = new Map(
  Object.entries(KEYWORDS).flatMap(([topic, names]) =>
    names.split(/\s+/).map((name) => [name, topic as Topic] as const),
  ),
);
