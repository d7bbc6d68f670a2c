import { copyFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { END_TOKEN } from '../workload.ts';
import { serve } from './serve.ts';

// The part of @mlc-ai/web-xgrammar that is used. Its own types are absent until the benchmark has run.
interface Handle {
  dispose(): void;
}
interface GrammarCompiler {
  compileJSONSchema(schema: string): Promise<Handle>;
  compileGrammar(gbnf: string): Promise<Handle>;
}
interface GrammarMatcher extends Handle {
  getNextTokenBitmask(): Promise<Int32Array>;
  acceptToken(token: number): boolean;
  reset(): void;
}
interface XGrammar {
  TokenizerInfo: {
    createTokenizerInfo(
      pieces: string[],
      type: 'byte_level',
      prependsSpace: boolean,
      size: number,
      stopTokens: number[],
    ): Promise<Handle>;
  };
  GrammarCompiler: { createGrammarCompiler(tokenizer: Handle, caches: boolean): Promise<GrammarCompiler> };
  GrammarMatcher: { createGrammarMatcher(grammar: Handle): Promise<GrammarMatcher> };
}

interface TokenizerJson {
  model: { vocab: Record<string, number> };
  added_tokens: { id: number; content: string }[];
}

/** The package is CommonJS but declares itself a module, so it loads only under another extension. */
function load(file: string): XGrammar {
  // This script runs as a bundle, in a temporary folder.
  const copy = join(import.meta.dirname, 'xgrammar.cjs');
  copyFileSync(file, copy);
  return createRequire(import.meta.url)(copy) as XGrammar;
}

function piecesOf({ model, added_tokens }: TokenizerJson): string[] {
  const pieces: string[] = [];
  for (const [piece, id] of Object.entries(model.vocab)) pieces[id] = piece;
  for (const { id, content } of added_tokens) pieces[id] = content;
  return pieces;
}

// Its warnings must stay out of the report on standard output.
console.log = console.error;
const xgrammar = load(process.argv[3]);

await serve(async (tokenizerText) => {
  const pieces = piecesOf(JSON.parse(tokenizerText) as TokenizerJson);
  const tokenizer = await xgrammar.TokenizerInfo.createTokenizerInfo(
    pieces,
    'byte_level',
    false,
    pieces.length,
    [END_TOKEN],
  );
  const compiler = await xgrammar.GrammarCompiler.createGrammarCompiler(tokenizer, false);

  return async ({ kind, source }) => {
    let grammar: Handle;
    try {
      grammar = await (kind === 'gbnf'
        ? compiler.compileGrammar(source)
        : compiler.compileJSONSchema(source));
    } catch (error) {
      // After a trap its memory cannot be trusted, so the next case gets a new process.
      if (error instanceof WebAssembly.RuntimeError) throw error;
      return undefined;
    }
    const matcher = await xgrammar.GrammarMatcher.createGrammarMatcher(grammar);
    return {
      mask: () => matcher.getNextTokenBitmask(),
      accept: (token) => matcher.acceptToken(token),
      reset: () => matcher.reset(),
      dispose() {
        matcher.dispose();
        grammar.dispose();
      },
    };
  };
});
