import { createEngine } from '../../src/engine/index.ts';
import { timeRuns, type Timing } from './timing.ts';

const SENTENCES = [
  'The harbour authority met on the first Monday of the month to review the winter timetable.',
  'Ferries to the outer islands will leave twenty minutes earlier, and the last boat of the evening is withdrawn until the spring.',
  'Several residents asked whether the school run would be affected, and were told that it would not.',
  'The treasurer reported that mooring fees had covered the repair of the northern pier, with a small sum left over.',
  'A proposal to light the footpath along the sea wall was put off for want of a second estimate.',
  'The dredging of the inner basin is to begin once the survey of the mussel beds has been signed.',
];
const DECISION =
  'The board resolved that every vessel longer than twelve metres must carry a licensed pilot between the outer buoy and the ' +
  'fish market, that the fee for this service will be waived during the first season, and that the harbour master will ' +
  'publish a list of approved pilots before the end of February.';

const minutes = [
  ...SENTENCES,
  DECISION,
  ...SENTENCES.map((sentence) => `It was noted again that ${sentence}`),
].join(' ');
const extraction = {
  prompt: `${minutes}\n\nCopy, word for word, the whole sentence that begins "The board resolved".`,
  schema: { type: 'object', properties: { sentence: { type: 'string' } }, required: ['sentence'] },
};
const story = { prompt: 'Write a short story about a lighthouse.', maxTokens: 64 };

/** A long value that is copied from a text, and a story, in which there is little to guess. */
export async function timeCopying(model: string): Promise<Timing[]> {
  const engine = await createEngine({ model, contextSize: 1024 });
  try {
    const timings = [];
    for (const [name, request] of Object.entries({ extraction, story })) {
      const runs = {
        [`${name}, copyAhead on`]: request,
        [`${name}, copyAhead off`]: { ...request, copyAhead: false },
      };
      timings.push(...(await timeRuns(engine, runs)));
    }
    return timings;
  } finally {
    await engine.dispose();
  }
}
