import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path/posix';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { pages, parsePage, ROOT } from './testing/markdown.ts';

/** What a command makes is absent from a fresh clone, and may still be named. */
const ignored = readFileSync(join(ROOT, '.gitignore'), 'utf8').split(/\s+/);
const exists = (path: string) => ignored.includes(join(path, '/')) || existsSync(join(ROOT, path));

/** The links, and the paths and npm scripts in inline code, that lead nowhere. */
function deadEnds({ path, links, inlineCode }) {
  const isLive = (link: string) => {
    const [file, anchor] = link.split('#');
    const target = file ? join(dirname(path), file) : path;
    return anchor ? pages.find((page) => page.path === target)?.anchors.includes(anchor) : exists(target);
  };
  const named = (pattern: RegExp) => inlineCode.flatMap((code) => code.match(pattern) ?? []);
  return [
    ...links.filter((link) => !URL.canParse(link) && !isLive(link)),
    ...named(/(?<=^| )(src|bench|e2e|scripts|workers|examples|docs)\/[\w./-]*/g).filter(
      (file) => !exists(file),
    ),
    ...named(/(?<=npm run )[\w:]+/g).filter((script) => !(script in manifest.scripts)),
  ];
}

test.each(pages)('what $path refers to exists', (page) => expect(deadEnds(page)).toEqual([]));

test('each kind of dead end is found', () => {
  const source = '[a](gbnf.md#syntax) [b](lost.md) [c](gbnf.md#lost) `src/lost.ts` `npm run lost`';
  expect(deadEnds(parsePage('docs/a.md', source))).toEqual([
    'lost.md',
    'gbnf.md#lost',
    'src/lost.ts',
    'lost',
  ]);
});

test('the README links to every page', () => {
  const [readme, ...others] = pages;
  expect(readme.links).toEqual(expect.arrayContaining(others.map(({ path }) => path)));
});
