import { createEngine } from 'bridle';

const engine = await createEngine({ model: 'HuggingFaceTB/SmolLM2-135M-Instruct' });
const { value } = await engine.generate({
  prompt: 'Which city is the capital of France?',
  schema: {
    type: 'object',
    properties: { city: { enum: ['London', 'Paris', 'Rome'] } },
    required: ['city'],
  },
  temperature: 0,
});
console.log(JSON.stringify(value));
await engine.dispose();
