import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Options } from './options.ts';

/** A line of tasks.jsonl.gz. */
export interface Row {
  id: string;
  task: Options['tasks'][number];
  prompt: string;
  schema?: {
    properties: Record<string, { enum?: string[]; oneOf?: { const: string; description: string }[] }>;
  };
  tools?: object[];
  expected: Record<string, unknown>;
}

/** The module that comes with the corpora, so that every engine is asked and judged alike. */
export interface Scorer {
  /** The body of an OpenAI chat request. */
  requestFor(row: Row): object;
  /** Accuracy, or for extraction F1 and the share of values that the text does not hold. */
  score(rows: Row[], answers: unknown[]): { score: number; invented?: number };
}

export function importScorer(path: string): Promise<Scorer> {
  if (existsSync(path)) return import(pathToFileURL(path).href) as Promise<Scorer>;
  console.error(`There is no scorer at ${path}. Name it with --scorer.`);
  process.exit(2);
}
