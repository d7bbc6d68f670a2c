import { rule } from './pattern.ts';

const DAY = rule`\d{4}-\d\d-\d\d[Tt\s]`;
const CLOCK = rule`\d\d:\d\d:\d\d[\d.:Zz+-]*`;
const SCHEME = rule`[A-Za-z][A-Za-z0-9+.-]*:`;
const MAILBOX = rule`("[^]*"|[^\0- ":@]+)@[^]+`;
const ASCII = rule`[!-~]*`;
const UNSPACED = rule`[^\0- ]*`;

/** For each format that leaves valid strings out: a loose pattern that every valid string fits. */
export const SUPERSETS = new Map(
  Object.entries({
    time: CLOCK,
    'date-time': DAY + CLOCK,
    'iso-time': CLOCK,
    'iso-date-time': DAY + CLOCK,
    duration: rule`[Pp][\dYMWDTHSymwdths]+`,
    email: MAILBOX,
    'idn-email': MAILBOX,
    hostname: rule`[A-Za-z0-9][A-Za-z0-9.-]*`,
    'idn-hostname': rule`[A-Za-z0-9.\x80-\u{10ffff}-]+`,
    uri: SCHEME + ASCII,
    'uri-reference': ASCII,
    iri: SCHEME + UNSPACED,
    'iri-reference': UNSPACED,
    'uri-template': UNSPACED,
    url: rule`[A-Za-z]{3,5}://[^]+`,
    'json-pointer-uri-fragment': rule`#${ASCII}`,
    'relative-json-pointer': rule`\d[^]*`,
    regex: rule`[^]*`,
  }),
);
