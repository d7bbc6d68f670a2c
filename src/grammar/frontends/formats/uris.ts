import { IPV6, OCTET } from './hosts.ts';
import { anyRule, HEX, rule } from './pattern.ts';

// RFC 3986, appendix A; RFC 3987, section 2.2; RFC 6570, section 2.

/** The unreserved characters and the sub-delimiters. */
const PLAIN = String.raw`A-Za-z0-9._~!$&'()*+,;=\-`;
const PERCENT = rule`%${HEX}{2}`;
const SCHEME = rule`[A-Za-z][A-Za-z0-9+.-]*`;
const IP_LITERAL = rule`\[(${IPV6}|[Vv]${HEX}+\.[${PLAIN}:]+)\]`;

/** RFC 3987's `ucschar`, less the direction marks that its section 4.1 forbids. */
const INTERNATIONAL =
  String.raw`\xa0-\u200d\u2010-\u2029\u202f-\ud7ff\uf900-\ufdcf\ufdf0-\uffef\u{e1000}-\u{efffd}` +
  Array.from('123456789abcd', (plane) => `\\u{${plane}0000}-\\u{${plane}fffd}`).join('');
const PRIVATE_USE = String.raw`\ue000-\uf8ff\u{f0000}-\u{ffffd}\u{100000}-\u{10fffd}`;

function char(set: string): string {
  return rule`[${set}]|${PERCENT}`;
}

function identifiers(
  plain: string,
  queryOnly: string,
): Record<'full' | 'rootless' | 'relative' | 'ending', string> {
  const path = rule`${char(`${plain}:@/`)}*`;
  const authority = rule`(${char(`${plain}:`)}*@)?(${IP_LITERAL}|${char(plain)}*)(:\d*)?`;
  const rootless = rule`${char(`${plain}:@`)}${path}`;
  return {
    full: rule`//${authority}(/${path})?|/${rootless}?`,
    rootless,
    relative: rule`${char(`${plain}@`)}+(/${path})?`,
    ending: rule`(\?${char(`${plain}${queryOnly}:@/?`)}*)?(#${char(`${plain}:@/?`)}*)?`,
  };
}

function reference({ full, rootless, relative, ending }: ReturnType<typeof identifiers>): string {
  return rule`(${SCHEME}:${rootless}|(${SCHEME}:)?${full}?|${relative})${ending}`;
}

const ascii = identifiers(PLAIN, '');
const international = identifiers(PLAIN + INTERNATIONAL, PRIVATE_USE);

/** Validators refuse an empty path with no authority, as in `about:`. */
export const URI = rule`${SCHEME}:(${ascii.full}|${ascii.rootless})${ascii.ending}`;
export const URI_REFERENCE = reference(ascii);
export const IRI = rule`${SCHEME}:(${international.full}|${international.rootless})?${international.ending}`;
export const IRI_REFERENCE = reference(international);

/** The first two octets of a unicast address outside the private, loopback and link-local blocks. */
const PUBLIC_NETWORK = anyRule([
  rule`([1-9]|1[1-9]|[2-9]\d|1[013-58]\d|12[0-689]|16[0-8]|1[79][013-9]|2[01]\d|22[0-3])\.${OCTET}`,
  rule`169\.([1-9]?\d|1\d\d|2[0-4]\d|25[0-35])`,
  rule`172\.(\d|1[0-5]|3[2-9]|[4-9]\d|1\d\d|2[0-4]\d|25[0-5])`,
  rule`192\.([1-9]?\d|1[0-57-9]\d|16[0-79]|2[0-4]\d|25[0-5])`,
]);
const PUBLIC_HOST = anyRule([
  rule`([A-Za-z0-9]+(-[A-Za-z0-9]+)*\.)+[A-Za-z]{2,}`,
  rule`${PUBLIC_NETWORK}\.${OCTET}\.([1-9]\d?|1\d\d|2[0-4]\d|25[0-4])`,
]);
const WEB_SCHEME = rule`[Hh][Tt][Tt][Pp][Ss]?|[Ff][Tt][Pp]`;
const WEB_AUTHORITY = rule`(${char(`${PLAIN}:`)}+@)?${PUBLIC_HOST}(:\d{2,5})?`;
export const WEB_URL = rule`${WEB_SCHEME}://${WEB_AUTHORITY}(/${char(`${PLAIN}:@/`)}*${ascii.ending})?`;

const TEMPLATE_LITERAL = char(String.raw`!#$&(-;=?-\[\]_a-z~${INTERNATIONAL}${PRIVATE_USE}`);
const TEMPLATE_VARIABLE = rule`${char('A-Za-z0-9_')}+(:[1-9]\d{0,3}|\*)?`;
export const URI_TEMPLATE = rule`(${TEMPLATE_LITERAL}|\{[+#./;?&]?${TEMPLATE_VARIABLE}(,${TEMPLATE_VARIABLE})*\})*`;
