import type { Kind } from '../constraint.ts';
import { settingsOf } from '../element/host-settings.ts';
import type { Question } from '../run/request.ts';
import type { RunSettings } from '../run/settings.ts';
import type { ModelAddress } from './model-address.ts';
import type { Snippet } from './snippet.ts';

const ATTRIBUTES: Record<Kind, string> = {
  gbnf: 'grammar',
  schema: 'schema',
  regex: 'regex',
  lark: 'lark',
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
  runSettings: RunSettings,
  { model, hub, notes }: ModelAddress,
  scriptUrl: string,
): Snippet {
  const changed = settingsOf(constraint, runSettings);
  const settings = Object.keys(changed).length > 0 ? JSON.stringify(changed) : '';
  const optional = Object.entries({ system, prompt, settings, model, hub }).filter(([, value]) => value);
  const lines = [[ATTRIBUTES[constraint.kind], constraint.source], ...optional].map(
    ([name, value = '']) => `  ${name}=${quoted(value)}\n`,
  );
  return {
    // A file has no header to name its encoding, and a browser would guess another.
    text: `<!doctype html>\n<meta charset="utf-8">\n<script type="module" src=${quoted(scriptUrl)}></script>\n<bridle-playground\n${lines.join('')}></bridle-playground>\n`,
    notes: [
      'The tag leaves out test strings.',
      ...notes,
      ...(hub
        ? [
            'A hub that serves only its own page, as that of `npm start` does, refuses the tag. Remove `hub` to use Hugging Face.',
          ]
        : []),
    ],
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
