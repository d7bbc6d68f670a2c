import { Compartment, type Extension } from '@codemirror/state';
import type { EditorView } from '@codemirror/view';
import { isYaml } from '../../grammar/frontends/documents/document.ts';
import type { Constraint } from '../constraint.ts';
import { gbnfLanguage } from './gbnf-language.ts';

const LOADERS = {
  gbnf: async (): Promise<Extension> => gbnfLanguage,
  regex: async (): Promise<Extension> => (await import('./regex-language.ts')).regexLanguage,
  lark: async (): Promise<Extension> => (await import('./lark-language.ts')).larkLanguage,
  json: async (): Promise<Extension> => (await import('@codemirror/lang-json')).json(),
  yaml: async (): Promise<Extension> => (await import('@codemirror/lang-yaml')).yaml(),
};

export type Language = keyof typeof LOADERS;

const compartment = new Compartment();

export function languageOf({ kind, source }: Constraint): Language {
  if (kind !== 'schema' && kind !== 'tools') return kind;
  return isYaml(source) ? 'yaml' : 'json';
}

/** Only GBNF's colours are on the first screen. The others come with `colourAs`. */
export function languageSlot(language: Language): Extension {
  return compartment.of(language === 'gbnf' ? gbnfLanguage : []);
}

/** Returns a function that calls it off. */
export function colourAs(view: EditorView, language: Language): () => void {
  let isWanted = true;
  LOADERS[language]().then(
    (extension) => isWanted && view.dispatch({ effects: compartment.reconfigure(extension) }),
    // Without its colours the text can still be edited and checked.
    () => {},
  );
  return () => (isWanted = false);
}
