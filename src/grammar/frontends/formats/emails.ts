import { IPV4, UNICODE_DOMAIN } from './hosts.ts';
import { rule } from './pattern.ts';

// RFC 5321, section 4.1.2, and RFC 6531.

const ATOM_CHARS = "A-Za-z0-9!#$%&'*+/=?^_`{|}~\\-";
const SUBDOMAIN = rule`[A-Za-z0-9]+(-+[A-Za-z0-9]+)*`;
const DOMAIN = rule`${SUBDOMAIN}(\.${SUBDOMAIN})+`;

function dotted(chars: string): string {
  return rule`[${chars}]+(\.[${chars}]+)*`;
}

/** Validators refuse quoted names, address literals and domains with no dot. */
export const EMAIL = rule`${dotted(ATOM_CHARS)}@${DOMAIN}`;

const NON_ASCII = String.raw`\x80-\u{10ffff}`;
const QUOTED_NAME = rule`"([ !#-\[\]-~${NON_ASCII}]|\\[ -~])*"`;
export const IDN_EMAIL = rule`(${dotted(ATOM_CHARS + NON_ASCII)}|${QUOTED_NAME})@(${DOMAIN}|${UNICODE_DOMAIN}|\[${IPV4}\])`;
