import { parse as parseYaml, type ScalarTag } from 'yaml';
import { exactNumber } from '../../grammar/frontends/documents/exact-json.ts';
import type { Syntax } from './syntax.ts';
import { YamlLines } from './yaml-lines.ts';

const LONG_INTEGER: ScalarTag = {
  tag: 'tag:yaml.org,2002:int',
  default: true,
  test: /^-?\d{16,}(\.0+)?$/,
  resolve: exactNumber,
};

/** Under `unsupported: 'ignore'` a model can repeat an undeclared key. The last wins, as in JSON. */
function parse(text: string): unknown {
  return parseYaml(text, { uniqueKeys: false, customTags: (tags) => [LONG_INTEGER, ...tags] });
}

export const yamlSyntax: Syntax = {
  parse,
  createPartialParser() {
    let lines = new YamlLines(parse);
    let readTo = 0;
    return (text) => {
      // An unfinished line can still change its type: `no` may become `note: 1`.
      const settledTo = text.lastIndexOf('\n') + 1;
      // The `partial` of an earlier event may be read after that of a later one.
      if (settledTo < readTo) [lines, readTo] = [new YamlLines(parse), 0];
      for (const line of text.slice(readTo, settledTo).split('\n')) lines.add(line);
      readTo = settledTo;
      return lines.value;
    };
  },
};
