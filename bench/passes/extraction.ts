import { createEngine, type GenerateRequest } from '../../src/engine/index.ts';

export const TEST_MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const ROUNDS = 5;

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

/** All have the same prompt, which stays in the model's cache, so the times are those of the output alone. */
const RUNS: Record<string, GenerateRequest> = {
  'schema, jumpForward on': { schema, showSchema: false },
  'schema, jumpForward off': { schema, showSchema: false, jumpForward: false },
  'no grammar': {},
};

export interface Timing {
  name: string;
  text: string;
  tokens: number;
  passes: number;
  medianMs: number;
}

/** The runs take turns, so that a busy moment does not fall on one alone. */
export async function timeExtraction(): Promise<Timing[]> {
  const engine = await createEngine({ model: TEST_MODEL, contextSize: 512 });
  try {
    await engine.generate({ prompt, maxTokens: 4 });
    const times = new Map<string, number[]>(Object.keys(RUNS).map((name) => [name, []]));
    const timings = new Map<string, Timing>();
    for (let round = 0; round < ROUNDS; round++) {
      for (const [name, sofar] of times) {
        const start = performance.now();
        const { text, usage } = await engine.generate({
          prompt,
          temperature: 0,
          maxTokens: 128,
          ...RUNS[name],
        });
        sofar.push(performance.now() - start);
        const medianMs = sofar.toSorted((a, b) => a - b)[sofar.length >> 1];
        timings.set(name, { name, text, tokens: usage.outputTokens, passes: usage.forwardPasses, medianMs });
      }
    }
    return [...timings.values()];
  } finally {
    await engine.dispose();
  }
}
