import { isYaml, type Document } from '../grammar/frontends/documents/document.ts';

type Reader = (text: string, subject: string) => Document;

/** Loads only the parser that the text needs. */
export async function loadReader(source: string): Promise<Reader> {
  if (isYaml(source)) return (await import('../grammar/frontends/documents/yaml.ts')).readYaml;
  return (await import('../grammar/frontends/documents/json.ts')).readJson;
}

/** @throws {GrammarError} if the source is neither JSON nor YAML. */
export async function readDocument(kind: 'schema' | 'tools', source: string): Promise<Document> {
  const read = await loadReader(source);
  return read(source, kind === 'schema' ? 'The schema' : 'The list of tools');
}
