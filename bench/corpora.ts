import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

/** A schema with its instances, all as JSON text so that key order and number spellings survive. */
export interface SchemaCase {
  id: string;
  schema: string;
  tests: { valid: boolean; text: string }[];
}

export interface Report {
  id: string;
  kind: string;
  input: string;
  expect: string;
  accept: string[];
  reject: string[];
  errorLine?: number;
  /** For a list of tools. */
  options?: object;
  /** What a warning must tell. */
  warn?: string;
}

/** A call to one of the routes, and what should come of it. */
export interface ClientRequest {
  id: string;
  kind: 'request';
  path: string;
  body: object;
  status: number;
  should: string;
}

/** The folder of public test data that docs/measurements.md describes. */
export class Corpora {
  readonly #folder: string;
  readonly #mostSchemas: number | undefined;

  constructor(folder: string | undefined, mostSchemas?: number) {
    if (!folder || !existsSync(join(folder, 'gbnf-cases.json'))) {
      const fault = folder ? `${folder} does not hold the corpora` : 'This needs the corpora';
      console.error(`${fault}. Give their folder after "--"; see docs/measurements.md.`);
      process.exit(2);
    }
    this.#folder = folder;
    this.#mostSchemas = mostSchemas;
  }

  has(path: string): boolean {
    return existsSync(join(this.#folder, path));
  }

  text(path: string): string {
    return readFileSync(join(this.#folder, path), 'utf8');
  }

  lines<Row>(path: string): Row[] {
    const bytes = readFileSync(join(this.#folder, path));
    const text = (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
    return text
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line) as Row);
  }

  /** MaskBench is shuffled, so its first schemas are a fair sample. */
  schemas(path: string): SchemaCase[] {
    return this.lines<SchemaCase>(path).slice(0, this.#mostSchemas);
  }

  grammars(folder: string): { name: string; source: string }[] {
    return readdirSync(join(this.#folder, folder))
      .filter((name) => name.endsWith('.gbnf'))
      .map((name) => ({ name, source: this.text(join(folder, name)) }));
  }
}
