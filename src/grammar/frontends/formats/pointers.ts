import { anyRule, HEX, rule } from './pattern.ts';

// RFC 6901, and the Relative JSON Pointer draft.

export const JSON_POINTER = rule`(/([^~]|~[01])*)?`;
export const RELATIVE_JSON_POINTER = rule`(0|[1-9]\d*)(#|${JSON_POINTER})`;

const CONTINUATION = rule`%[89ABab]${HEX}`;
/** One percent-encoded character of UTF-8, other than a bare tilde. */
const ENCODED = anyRule([
  rule`%([0-6]${HEX}|7[0-9A-DFa-df]|7[Ee][01])`,
  rule`%([Cc][2-9A-Fa-f]|[Dd]${HEX})${CONTINUATION}`,
  rule`%[Ee](0%[ABab]|[Dd]%[89]|[1-9A-CEFa-cef]%[89ABab])${HEX}${CONTINUATION}`,
  rule`%[Ff](0%[9ABab]|4%8|[1-3]%[89ABab])${HEX}${CONTINUATION}{2}`,
]);
export const JSON_POINTER_FRAGMENT = rule`#(/([A-Za-z0-9._!$&'()*+,;=:@/-]|~[01]|${ENCODED})*)?`;
