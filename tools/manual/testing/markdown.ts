import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Slugger from 'github-slugger';
import { marked, type Token } from 'marked';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

export function parsePage(path: string, source: string) {
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(source), (token) => void tokens.push(token));
  const ofType = (...types: string[]) => tokens.filter(({ type }) => types.includes(type));
  const slugger = new Slugger();
  return {
    path,
    samples: ofType('code').map(({ lang, text }, index) => ({ name: `${path}-${index + 1}`, lang, text })),
    links: ofType('link', 'image').map(({ href }) => href),
    anchors: ofType('heading').map(({ text }) => slugger.slug(text)),
    inlineCode: ofType('codespan').map(({ text }) => text),
  };
}

const docs = readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => `docs/${name}`);

export const pages = ['README.md', ...docs]
  .filter((path) => path.endsWith('.md'))
  .map((path) => parsePage(path, readFileSync(join(ROOT, path), 'utf8')));
