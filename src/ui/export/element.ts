import type { Kind } from '../constraint.ts';
import type { Question } from '../run/request.ts';
import type { Snippet } from './snippet.ts';

const ATTRIBUTES: Record<Kind, string> = {
  gbnf: 'grammar',
  schema: 'schema',
  regex: 'regex',
  tools: 'tools',
};

// An HTML parser turns a bare carriage return into a line feed.
const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '"': '&quot;',
  "'": '&#39;',
  '<': '&lt;',
  '\r': '&#13;',
};

/** @throws {Error} for text that HTML cannot hold. */
export function elementSnippet(
  { constraint, system, prompt }: Question,
  model: string | undefined,
  scriptUrl: string,
): Snippet {
  const optional = Object.entries({ system, prompt, model }).filter(([, value]) => value);
  const lines = [[ATTRIBUTES[constraint.kind], constraint.source], ...optional].map(
    ([name, value = '']) => `  ${name}=${quoted(value)}\n`,
  );
  return {
    text: `<script type="module" src=${quoted(scriptUrl)}></script>\n<bridle-playground\n${lines.join('')}></bridle-playground>\n`,
    notes: ['The tag leaves out test strings, settings and the options under the editor.'],
  };
}

/** In whichever quotes need fewer escapes, so that a grammar stays readable. */
function quoted(text: string): string {
  if (/[\0\p{Surrogate}]/u.test(text)) {
    throw new Error(
      'HTML cannot hold U+0000 or half of a surrogate pair. Write it as an escape, or remove it.',
    );
  }
  const quote = text.split('"').length > text.split("'").length ? "'" : '"';
  const escaped = text.replace(new RegExp(`[&<\r${quote}]`, 'g'), (character) => ENTITIES[character]);
  return quote + escaped + quote;
}
