import { parseExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import { mentionsQuotes } from '../../grammar/frontends/json-schema/quoted-places.ts';
import { isRecord } from '../../request/is-record.ts';
import type { ConstraintSpec, ToolRequest } from '../../request/request.ts';

/** With any of these, an object may have keys that its `properties` do not list. */
const OPENING_KEYWORDS = [
  ...[
    'additionalProperties',
    'patternProperties',
    'unevaluatedProperties',
    'dependentSchemas',
    'dependencies',
  ],
  ...['$ref', '$dynamicRef', 'allOf', 'anyOf', 'oneOf', 'if'],
];

/** What is known of a batch's answers before any has come. */
export interface AnswerShape {
  /** The keys, if every answer is an object that can have no others. */
  keys?: string[];
  /** Whether the answer is one of a list, or which of its keys are. */
  isLabel(key?: string): boolean;
  /** Whether some string has to be quoted from the source. */
  hasQuotes: boolean;
  hasTools: boolean;
}

export const CHOICE_SHAPE: AnswerShape = { isLabel: () => true, hasQuotes: false, hasTools: false };

export function answerShapeOf(constraint: ConstraintSpec | undefined, { tools }: ToolRequest): AnswerShape {
  const spec = constraint?.kind === 'schema' ? constraint : undefined;
  const schema = recordOf(spec?.source);
  const properties = recordOf(schema.properties);
  const required = Array.isArray(schema.required) ? schema.required.map(String) : [];
  const keys = [...new Set([...Object.keys(properties), ...required])];
  const isClosed =
    schema.type === 'object' &&
    isRecord(schema.properties) &&
    keys.length > 0 &&
    spec?.options.extraProperties !== 'allow' &&
    !OPENING_KEYWORDS.some((keyword) => schema[keyword]);
  return {
    keys: isClosed ? keys : undefined,
    isLabel(key) {
      const part = key === undefined ? schema : recordOf(properties[key]);
      return part.enum !== undefined || part.type === 'boolean';
    },
    hasQuotes: mentionsQuotes([spec, tools]),
    hasTools: tools.length > 0,
  };
}

/** Text that is not JSON is left for the engine to refuse, which says where the fault is. */
function recordOf(schema: unknown): Record<string, unknown> {
  try {
    const read = typeof schema === 'string' ? parseExactJson(schema) : schema;
    return isRecord(read) ? read : {};
  } catch {
    return {};
  }
}
