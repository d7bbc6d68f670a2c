import * as v from 'valibot';
import { EngineError } from '../request/engine-error.ts';
import { aBoolean, anInteger, aString, nonEmptyListOf, openObject, someText } from '../request/validate.ts';
import { field, spellPath, words } from '../request/wording.ts';
import { badRequest, RouteError } from './route-error.ts';
import type { RouteRequest, Routes } from './route.ts';

const MOST_DOCUMENTS = 1000;
const QUESTION = 'What did the person who found this text search for?';

const aWrappedText = v.pipe(
  openObject({ text: aString }),
  v.transform(({ text }) => text),
);
/** Jina also takes each as `{ text }`. */
const someDocuments = nonEmptyListOf(
  v.lazy((given) => (typeof given === 'object' ? aWrappedText : aString)),
  'a non-empty array of strings',
);

export const rerankRoutes: Routes = Object.fromEntries(
  ['/rerank', '/reranking', '/v1/rerank', '/v1/reranking'].map((path) => [`POST ${path}`, rerank]),
);

/** A body with `texts` is TEI's, and one with `documents` is Jina's. */
async function rerank(call: RouteRequest): Promise<object> {
  const { body, engine } = call;
  const isTei = body.has('texts');
  if (isTei && body.has('documents'))
    throw badRequest(words`Give ${field('documents')} or ${field('texts')}, not both.`);
  const name = isTei ? 'texts' : 'documents';
  const query = body.require('query', someText);
  const texts = body.require(name, someDocuments);
  if (texts.length > MOST_DOCUMENTS)
    throw badRequest(
      words`${field(name)} is over the limit of ${MOST_DOCUMENTS.toLocaleString('en')} texts.`,
    );
  const count = body.get('top_n', anInteger(1));
  const returnsText = body.get(isTei ? 'return_text' : 'return_documents', aBoolean);
  const isRaw = isTei && body.get('raw_scores', aBoolean);
  body.skip('model', 'truncation_direction');
  body.ignore('truncate', 'a text that is too long is refused', false);
  body.standsFor(['choices'], 'query');
  body.report();

  const { gains, tokens } = await gainsOf(call, query, texts, name);
  const ranked = gains
    .map((gain, index) => ({ index, gain, score: isRaw ? gain : 1 / (1 + Math.exp(-gain)) }))
    .sort((a, b) => b.gain - a.gain)
    .slice(0, count);
  if (isTei)
    return Response.json(
      ranked.map(({ index, score }) => ({ index, score, ...(returnsText && { text: texts[index] }) })),
    );
  return {
    model: engine.model.id,
    object: 'list',
    usage: { prompt_tokens: tokens, total_tokens: tokens },
    results: ranked.map(({ index, score }) => ({
      index,
      relevance_score: score,
      ...(returnsText && { document: { text: texts[index] } }),
    })),
  };
}

/**
 * How much likelier each text makes the query than no text does, as a logarithm for each of the query's tokens.
 * A small model ranks far better by this than by its own yes or no.
 */
async function gainsOf(
  { engine, signal }: RouteRequest,
  query: string,
  texts: string[],
  name: string,
): Promise<{ gains: number[]; tokens: number }> {
  let tokens = 0;
  async function logprobAfter(text: string, ...path: (string | number)[]): Promise<number> {
    const { logprobs, usage } = await engine
      .choose({ prompt: `${text}\n\n${QUESTION}`, choices: [query], showChoices: false, signal })
      .catch((error: unknown) => {
        if (!(error instanceof EngineError && error.code === 'prompt_too_long')) throw error;
        const message = `"${spellPath(path)}" is too long for the server's context of ${engine.model.contextSize} tokens. Shorten or split it.`;
        throw new RouteError(400, message, 'context_length_exceeded', path);
      });
    tokens += usage.promptTokens;
    return logprobs[query];
  }

  const baseline = await logprobAfter('', 'query');
  const queryTokens = (await engine.tokenize(query, { parseSpecial: false })).length;
  const gains: number[] = [];
  for (const [index, text] of texts.entries())
    gains.push(((await logprobAfter(text, name, index)) - baseline) / Math.max(1, queryTokens));
  return { gains, tokens };
}
