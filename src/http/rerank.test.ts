import { expect, it, vi } from 'vitest';
import { scriptedRoutes } from './testing/scripted-routes.ts';

const texts = ['a', 'aaa', 'aa'];

/** The query is likelier after a longer text. */
function routes() {
  const scripted = scriptedRoutes();
  vi.spyOn(scripted.engine, 'choose').mockImplementation(async ({ prompt = '' }) => ({
    choice: 'q',
    probabilities: { q: 1 },
    logprobs: { q: prompt.indexOf('\n') - 10 },
    usage: { promptTokens: 5 },
  }));
  return scripted;
}

it.each(['/rerank', '/reranking', '/v1/rerank', '/v1/reranking'])(
  "ranks in Jina's shape at %s",
  async (path) => {
    const body = {
      model: 'any',
      query: 'q',
      documents: ['a', { text: 'aaa' }, 'aa'],
      top_n: 2,
      return_documents: true,
    };
    expect(await routes().json(path, body)).toEqual({
      model: 'scripted',
      object: 'list',
      usage: { prompt_tokens: 20, total_tokens: 20 },
      results: [
        { index: 1, relevance_score: expect.closeTo(0.95), document: { text: 'aaa' } },
        { index: 2, relevance_score: expect.closeTo(0.88), document: { text: 'aa' } },
      ],
    });
  },
);

it("ranks in TEI's shape", async () => {
  expect(await routes().json('/rerank', { query: 'q', texts, top_n: 1 })).toEqual([
    { index: 1, score: expect.closeTo(0.95) },
  ]);
  expect(await routes().json('/rerank', { query: 'q', texts, return_text: true, raw_scores: true })).toEqual([
    { index: 1, score: 3, text: 'aaa' },
    { index: 2, score: 2, text: 'aa' },
    { index: 0, score: 1, text: 'a' },
  ]);
});

it.each([
  [{ documents: texts }, '"query" is missing'],
  [{ query: 1, texts }, '"query" must be'],
  [{ query: 'q' }, '"documents" is missing'],
  [{ query: 'q', texts: [] }, '"texts" must be a non-empty array'],
  [{ query: 'q', documents: ['a', 1] }, '"documents[1]" must be a string'],
  [{ query: 'q', documents: texts, texts }, 'not both'],
  [{ query: 'q', texts, top_n: 0 }, '"top_n" must be'],
  [{ query: 'q', texts: Array(1001).fill('a') }, 'limit of 1,000'],
  [{ query: 'q', texts: ['a', 'a'.repeat(5000)] }, '"texts[1]" is too long'],
  [{ query: 'q'.repeat(5000), texts }, '"query" is too long'],
])('refuses body %#', async (body, message) => {
  const response = await scriptedRoutes().send('/v1/rerank', body);
  expect([response.status, (await response.json()).error.message]).toEqual([
    400,
    expect.stringContaining(message),
  ]);
});
