import { Tokenizer } from '@huggingface/tokenizers';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Grammar, GrammarError } from '../../src/grammar/index.ts';
import type { Corpora, SchemaCase } from '../corpora.ts';
import { TOKENIZER_FOLDER } from './peers.ts';
import { END_TOKEN, type Case } from './workload.ts';

const SCHEMAS_FOR_JSON_GBNF = 200;
const TOKENS_PER_GRAMMAR = 1000;
const MAX_SAMPLES_PER_GRAMMAR = 300;
/** Generous, for JSON. */
const CHARS_PER_TOKEN = 6;

const readJson = (name: string): object =>
  JSON.parse(readFileSync(join(TOKENIZER_FOLDER, name), 'utf8')) as object;

const validTexts = ({ tests }: SchemaCase): string[] =>
  tests.filter(({ valid }) => valid).map(({ text }) => text);

/** Turns the corpora into cases, tokenised as Llama 3.1 would write them. */
export class Cases {
  readonly #corpora: Corpora;
  readonly #maskbench: SchemaCase[];
  readonly #tokenizer = new Tokenizer(readJson('tokenizer.json'), readJson('tokenizer_config.json'));

  constructor(corpora: Corpora) {
    this.#corpora = corpora;
    this.#maskbench = corpora.lines<SchemaCase>('maskbench.jsonl.gz');
  }

  of(id: string, kind: Case['kind'], source: string, texts: string[]): Case {
    return { id, kind, source, instances: texts.map((text) => this.#encode(text)) };
  }

  /** Every different schema, with at most the first `tokenCount` tokens of one instance. */
  openings(tokenCount: number): Case[] {
    return this.#differentSchemas().map((row) => {
      const [text = ''] = validTexts(row);
      // Leaves out the end token, and the last piece, which the cut may have split.
      const tokens = this.#encode(text.slice(0, CHARS_PER_TOKEN * tokenCount)).slice(0, -2);
      return { id: row.id, kind: 'schema', source: row.schema, instances: [tokens.slice(0, tokenCount)] };
    });
  }

  /** The first different schemas that have a valid instance. The corpus is shuffled, so they are a fair sample. */
  schemas(count: number, skip = 0): Case[] {
    return this.#differentSchemas()
      .filter((row) => validTexts(row).length > 0)
      .slice(skip, skip + count)
      .map((row) => this.of(row.id, 'schema', row.schema, validTexts(row)));
  }

  /** llama.cpp's JSON grammar, on real documents. */
  jsonGbnf(): Case {
    const source = this.#corpora.text('gbnf/json.gbnf');
    const grammar = Grammar.fromGbnf(source);
    const texts = this.#maskbench.slice(0, SCHEMAS_FOR_JSON_GBNF).flatMap(validTexts);
    return this.of(
      'json.gbnf',
      'gbnf',
      source,
      texts.filter((text) => grammar.accepts(text)),
    );
  }

  /** Every grammar of the corpora. One that Bridle cannot load or sample has no instances. */
  grammars(): Case[] {
    return ['gbnf', 'gbnf-wild']
      .flatMap((folder) => this.#corpora.grammars(folder))
      .map(({ name, source }) => ({ id: name, kind: 'gbnf', source, instances: this.#samples(source) }));
  }

  #differentSchemas(): SchemaCase[] {
    return [...new Map(this.#maskbench.map((row) => [row.schema, row])).values()];
  }

  /** Different sentences only: a repeat would time nothing but caches. */
  #samples(source: string): number[][] {
    const sentences = new Map<string, number[]>();
    try {
      const grammar = Grammar.fromGbnf(source);
      for (let seed = 0, count = 0; seed < MAX_SAMPLES_PER_GRAMMAR && count < TOKENS_PER_GRAMMAR; seed++) {
        const text = grammar.sample({ seed });
        if (sentences.has(text)) continue;
        const tokens = this.#encode(text);
        sentences.set(text, tokens);
        count += tokens.length;
      }
    } catch (error) {
      if (!(error instanceof GrammarError)) throw error;
    }
    return [...sentences.values()];
  }

  #encode(text: string): number[] {
    return [...this.#tokenizer.encode(text, { add_special_tokens: false }).ids, END_TOKEN];
  }
}
