import { ANY_CHAR, charSet, intersect, invert, type CharSet } from './char-set.ts';

/** Which characters a quoted string may hold as they are, and which in JSON's escapes. Each has at least one way. */
export interface Quoting {
  readonly id: number;
  readonly unescaped: CharSet;
  readonly escaped: CharSet;
}

export const JSON_QUOTING: Quoting = {
  id: 0,
  unescaped: invert([0, 0x1f, 0x22, 0x22, 0x5c, 0x5c]),
  escaped: ANY_CHAR,
};

/**
 * What YAML 1.1 and 1.2 read alike. PyYAML refuses raw controls and non-characters, folds raw U+0085, U+2028 and U+2029
 * as line breaks, and does not join the halves of an escaped surrogate pair.
 */
export const YAML_QUOTING: Quoting = {
  id: 1,
  unescaped: intersect(
    JSON_QUOTING.unescaped,
    invert([0x7f, 0x9f, 0x2028, 0x2029, 0xfeff, 0xfeff, 0xfffe, 0xffff]),
  ),
  escaped: charSet([[0, 0xffff]]),
};

export function isUnescaped({ unescaped }: Quoting, char: number): boolean {
  for (let i = 0; i < unescaped.length; i += 2) if (char <= unescaped[i + 1]) return char >= unescaped[i];
  return false;
}

/** As `JSON.stringify`, with more escapes where the quoting needs them. */
export function quoteText(text: string, quoting: Quoting): string {
  const json = JSON.stringify(text);
  if (quoting === JSON_QUOTING) return json;
  return json.replace(/[^ -~]/gu, (char) => {
    const codePoint = char.codePointAt(0) as number;
    return isUnescaped(quoting, codePoint) ? char : `\\u${codePoint.toString(16).padStart(4, '0')}`;
  });
}
