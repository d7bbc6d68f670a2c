import { anyRule, HEX, rule } from './pattern.ts';

// Addresses: RFC 3986, section 3.2.2.

export const OCTET = rule`[1-9]?\d|1\d\d|2[0-4]\d|25[0-5]`;
export const IPV4 = rule`${OCTET}(\.${OCTET}){3}`;

const GROUP = rule`${HEX}{1,4}`;

/** At most `room` groups, of which an IPv4 address can be the last two. */
function groupsAfterGap(room: number): string {
  if (room < 2) return rule`${GROUP}{0,${room}}`;
  return rule`(${GROUP}:){0,${room - 1}}${GROUP}|(${GROUP}:){0,${room - 2}}${IPV4}|`;
}

/** `::` stands for at least one of the eight groups. */
export const IPV6 = anyRule([
  rule`(${GROUP}:){6}(${GROUP}:${GROUP}|${IPV4})`,
  rule`::${groupsAfterGap(7)}`,
  ...[1, 2, 3, 4, 5, 6, 7].map((before) => rule`(${GROUP}:){${before}}:${groupsAfterGap(7 - before)}`),
]);

// Names: RFC 1123, section 2.1, and RFC 5890.

const LABEL = rule`[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?`;

/** Labels that start with `reserved` are left out, since no automaton can check their Punycode. */
function asciiName(reserved: string): string {
  return rule`(?=[^]{1,253}$)(?!([^]*\.)?${reserved})${LABEL}(\.${LABEL})*`;
}

export const HOSTNAME = asciiName('[Xx][Nn]--');

/** Lower-case Latin, Greek and Cyrillic, kana, Han and Hangul that IDNA 2008 allows in any context. */
const IDN_LETTER = rule`[a-z0-9ß-öø-ÿά-ώа-џぁ-ゖァ-ヺ一-龥가-힣]`;
/** Punycode takes at most six bytes for each of these, so nine always fit a label, and three labels a name. */
const SHORT_LABEL = rule`${IDN_LETTER}{1,9}`;
export const UNICODE_DOMAIN = rule`${SHORT_LABEL}(\.${SHORT_LABEL}){1,2}`;
export const IDN_HOSTNAME = rule`${asciiName('[^.]{2}--')}|${SHORT_LABEL}|${UNICODE_DOMAIN}`;
