import { describe, expect, it } from 'vitest';
import { parseRequest } from '../../../request/parse/parse-request.ts';
import { generateMeaning } from '../../testing/meaning-model.ts';

const quote = (more = {}) => ({ type: 'string', 'x-quote': true, ...more });
const object = (properties, required = Object.keys(properties)) => ({ type: 'object', properties, required });
const spans = ({ fields = {} }) =>
  Object.fromEntries(
    Object.entries(fields).flatMap(([pointer, { span }]) => (span ? [[pointer, span]] : [])),
  );

const prompt = '😀 Zoë said "no" to NEW\r\nYORK, order INV-20417, on the well-known bus.';

describe('a quote', () => {
  it.each([
    ['"new york"', 'NEW\r\nYORK'],
    ['"Zoe"', 'Zoë'],
    ['"said “no”"', 'said "no"'],
    ['"well known bus"', 'well-known bus'],
    ['"Order."', 'order'],
    ['20417', '20417'],
  ])("that the model writes as %s is the source's own %j", async (meant, span) => {
    const result = await generateMeaning(`{"k": ${meant}}`, { prompt, schema: object({ k: quote() }) });
    expect(result).toMatchObject({ text: `{"k": ${JSON.stringify(span)}}`, overruled: [] });
    expect(prompt.slice(...spans(result)['/k'])).toBe(span);
  });

  it.each([
    [object({ k: quote(), n: {} }, ['n']), '"Zorro"', '{"n": 1}'],
    [object({ k: quote({ type: ['string', 'null'] }), n: {} }), '"Zorro"', '{"k": null, "n": 1}'],
    [object({ k: quote({ pattern: '^\\d+$' }), n: {} }), '"order INV-20417"', '{"k": "20417", "n": 1}'],
    [object({ k: quote({ maxLength: 10 }), n: {} }), '"on the well-known"', '{"k": "on the", "n": 1}'],
  ])('under %j is not %s', async (schema, meant, text) => {
    const result = await generateMeaning(`{"k": ${meant}, "n": 1}`, { prompt, schema });
    expect(result).toMatchObject({ text, overruled: [{ pointer: '/k', wanted: JSON.parse(meant) }] });
  });

  it.each(['"Zorro"', '""', 'null'])(
    'that is required is whole words where the model means %s',
    async (meant) => {
      const request = { prompt: 'Zoology orders', schema: object({ k: quote() }) };
      const { text, overruled } = await generateMeaning(`{"k": ${meant}}`, request);
      expect(['Zoology', 'orders', 'Zoology orders']).toContain(JSON.parse(text).k);
      expect(overruled).toMatchObject([{ pointer: '/k' }]);
    },
  );

  it('has the span of a whole word, and in an array the next one', async () => {
    const schema = object({
      plain: { type: 'string' },
      label: quote({ enum: ['Bo', 'Al'] }),
      all: { type: 'array', items: object({ who: quote() }) },
    });
    const text = '{"plain": "Al", "label": "Al", "all": [{"who": "Al"}, {"who": "Bo"}, {"who": "Al"}]}';
    const result = await generateMeaning(text, { prompt: 'Who?', source: 'Alps Al Al Bo Al', schema });
    expect(spans(result)).toEqual({
      '/label': [5, 7],
      '/all/0/who': [5, 7],
      '/all/1/who': [11, 13],
      '/all/2/who': [14, 16],
    });
  });

  it('has its span in YAML, where null is no quote', async () => {
    const schema = object({ a: quote(), b: quote({ type: ['string', 'null'] }) });
    const result = await generateMeaning('a: oslo\nb: null\n', { prompt: 'null Oslo', schema, as: 'yaml' });
    expect(spans(result)).toEqual({ '/a': [5, 9] });
  });

  it('comes from the last user message, or from a completion', async () => {
    const messages = [
      { role: 'user', content: 'oslo' },
      { role: 'assistant', content: 'oslo' },
      { role: 'user', content: 'to OSLO' },
    ] as const;
    expect(await generateMeaning('"oslo"', { prompt: undefined, messages, schema: quote() })).toMatchObject({
      text: '"OSLO"',
    });
    const sourceOf = (completion) =>
      parseRequest({ completion, schema: quote() }).request.tools.schemaOptions?.source;
    expect([sourceOf(['to ', 'Oslo']), sourceOf(['to ', 7])]).toEqual(['to Oslo', undefined]);
  });
});
