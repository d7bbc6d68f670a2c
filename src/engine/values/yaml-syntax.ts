import { parse as parseYaml } from 'yaml';
import type { Syntax } from './syntax.ts';

/** A key whose value is on later lines. Read alone, it would have the value null. */
const OPEN_KEY = /:$|^[ -]*\? /;

/** Under `unsupported: 'ignore'` a model can repeat an undeclared key. The last wins, as in JSON. */
function parse(text: string): unknown {
  return parseYaml(text, { uniqueKeys: false });
}

export const yamlSyntax: Syntax = {
  parse,
  parsePartial(text) {
    // An unfinished line can still change its type: `no` may become `note: 1`.
    const lines = text.split('\n').slice(0, -1);
    const settled = lines.slice(0, lines.findLastIndex((line) => !OPEN_KEY.test(line)) + 1);
    return settled.length > 0 ? parse(settled.join('\n')) : undefined;
  },
};
