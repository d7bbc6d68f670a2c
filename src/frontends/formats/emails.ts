import { UNICODE_DOMAIN } from './hosts.ts';
import { rule } from './pattern.ts';

// RFC 5321, section 4.1.2, and RFC 6531. Validators refuse quoted names, address literals and dotless domains.

const ATOM_CHARS = "A-Za-z0-9!#$%&'*+/=?^_`{|}~\\-";
const SUBDOMAIN = rule`[A-Za-z0-9]+(-+[A-Za-z0-9]+)*`;
const DOMAIN = rule`${SUBDOMAIN}(\.${SUBDOMAIN})+`;

function dotted(chars: string): string {
  return rule`[${chars}]+(\.[${chars}]+)*`;
}

export const EMAIL = rule`${dotted(ATOM_CHARS)}@${DOMAIN}`;
export const IDN_EMAIL = rule`${dotted(`${ATOM_CHARS}\\x80-\\u{10ffff}`)}@(${DOMAIN}|${UNICODE_DOMAIN})`;
