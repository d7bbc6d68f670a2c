import { parseFragment } from 'parse5';
import { expect } from 'vitest';
import { checks } from '../../../src/ui/check/checks.ts';
import manifest from '../../../src/ui/element/custom-elements.json' with { type: 'json' };

const elements = manifest.modules.flatMap(({ declarations }) => declarations);
const namesOf = (list = []) => list.map(({ name }) => name);
const KINDS = { grammar: 'gbnf', schema: 'schema', regex: 'regex', lark: 'lark', tools: 'tools' };

function descendants(node) {
  return (node.childNodes ?? []).flatMap((child) => [child, ...descendants(child)]);
}

export async function checkHtml(html: string) {
  const fragment = parseFragment(html, { onParseError: ({ code }) => expect.unreachable(code) });
  const custom = descendants(fragment).filter(({ tagName }) => tagName?.includes('-'));
  expect(custom).not.toEqual([]);
  for (const { tagName, attrs } of custom) {
    const element = elements.find((known) => known.tagName === tagName);
    expect(element, tagName).toBeDefined();
    for (const { name, value } of attrs) {
      expect(['id', ...namesOf(element.attributes)]).toContain(name);
      if (!(name in KINDS)) continue;
      expect((await checks.check({ kind: KINDS[name], source: value })).diagnostics).toEqual([]);
    }
  }
}

export function checkCss(css: string) {
  const known = elements.flatMap(({ tagName, cssProperties, cssParts }) => [
    tagName,
    ...namesOf(cssProperties),
    ...namesOf(cssParts).map((part) => `${tagName}::part(${part})`),
  ]);
  for (const name of css.match(/[\w-]*bridle-[\w-]+(::part\(.*?\))?/g)) expect(known).toContain(name);
}
