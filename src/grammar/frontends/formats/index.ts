import { ANY_TEXT } from '../../ir/build.ts';
import type { Expression } from '../../ir/expression.ts';
import { DATE, DATE_TIME, DURATION, ISO_DATE_TIME, ISO_TIME, TIME } from './dates.ts';
import { EMAIL, IDN_EMAIL } from './emails.ts';
import { HOSTNAME, IDN_HOSTNAME, IPV4, IPV6 } from './hosts.ts';
import { SUPERSETS } from './supersets.ts';
import { expressionOf, HEX, rule } from './pattern.ts';
import { JSON_POINTER, JSON_POINTER_FRAGMENT, RELATIVE_JSON_POINTER } from './pointers.ts';
import { REGEX } from './regexes.ts';
import { IRI, IRI_REFERENCE, URI, URI_REFERENCE, URI_TEMPLATE, WEB_URL } from './uris.ts';

/** RFC 4648, section 4. */
const BASE64_DIGIT = '[A-Za-z0-9+/]';
const BASE64 = rule`(${BASE64_DIGIT}{4})*(${BASE64_DIGIT}{2}(${BASE64_DIGIT}|=)=)?`;
/** RFC 9562, section 4. */
const UUID = rule`${HEX}{8}(-${HEX}{4}){3}-${HEX}{12}`;

const SOURCES = new Map(
  Object.entries({
    date: DATE,
    time: TIME,
    'date-time': DATE_TIME,
    'iso-time': ISO_TIME,
    'iso-date-time': ISO_DATE_TIME,
    duration: DURATION,
    email: EMAIL,
    'idn-email': IDN_EMAIL,
    hostname: HOSTNAME,
    'idn-hostname': IDN_HOSTNAME,
    ipv4: IPV4,
    ipv6: IPV6,
    uri: URI,
    'uri-reference': URI_REFERENCE,
    iri: IRI,
    'iri-reference': IRI_REFERENCE,
    'uri-template': URI_TEMPLATE,
    url: WEB_URL,
    'json-pointer': JSON_POINTER,
    'json-pointer-uri-fragment': JSON_POINTER_FRAGMENT,
    'relative-json-pointer': RELATIVE_JSON_POINTER,
    regex: REGEX,
    uuid: UUID,
    byte: BASE64,
  }),
);

export const FORMAT_NAMES = [...SOURCES.keys()];

const built = new Map<string, Expression>([
  ['password', ANY_TEXT],
  ['binary', ANY_TEXT],
]);

const builtSupersets = new Map<string, Expression>();

/** The builders take choices and intersections apart, and a format must stay recognisable inside them. */
function sealed(format: Expression): Expression {
  return format.kind === 'choice' || format.kind === 'intersection'
    ? { kind: 'sequence', items: [format] }
    : format;
}

/** Some strings that include all the valid ones, or undefined if `stringFormat` leaves none out. */
export function formatSuperset(name: string): Expression | undefined {
  const source = SUPERSETS.get(name);
  if (source && !builtSupersets.has(name)) builtSupersets.set(name, expressionOf(source));
  return builtSupersets.get(name);
}

/**
 * The strings of a format, or undefined if the name is only an annotation. Every one is valid, but
 * some valid ones are left out (see docs/formats.md), so the complement is not "the invalid strings".
 */
export function stringFormat(name: string): Expression | undefined {
  const source = SOURCES.get(name);
  if (source && !built.has(name)) built.set(name, sealed(expressionOf(source)));
  return built.get(name);
}
