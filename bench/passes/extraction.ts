import { createEngine, type GenerateRequest } from '../../src/engine/index.ts';
import { timeRuns, type Timing } from './timing.ts';

export const TEST_MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';

const FIELDS = {
  first_name: { type: 'string' },
  last_name: { type: 'string' },
  year_of_birth: { type: 'integer' },
  city_of_birth: { type: 'string' },
  occupation: { type: 'string' },
};
const schema = { type: 'object', properties: FIELDS, required: Object.keys(FIELDS) };
const prompt =
  'Ada Lovelace was a mathematician, born in London in 1815.\n' +
  `Give these facts as one line of JSON with the keys ${Object.keys(FIELDS).join(', ')}.`;

const RUNS: Record<string, GenerateRequest> = {
  'schema, jumpForward on': { prompt, schema, showSchema: false, copyAhead: false },
  'schema, jumpForward off': { prompt, schema, showSchema: false, copyAhead: false, jumpForward: false },
  'no grammar': { prompt, copyAhead: false },
};

export async function timeExtraction(): Promise<Timing[]> {
  const engine = await createEngine({ model: TEST_MODEL, contextSize: 512 });
  try {
    return await timeRuns(engine, RUNS);
  } finally {
    await engine.dispose();
  }
}
