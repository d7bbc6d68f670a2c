import { createEngine } from 'bridle';

const engine = await createEngine({ model: 'HuggingFaceTB/SmolLM2-135M-Instruct' });
const { value } = await engine.generate({
  prompt: 'Ada is 36 years old. Give her name and age as JSON.',
  schema: {
    type: 'object',
    properties: { name: { type: 'string', maxLength: 20 }, age: { type: 'integer' } },
    required: ['name', 'age'],
  },
  temperature: 0,
});
console.log(JSON.stringify(value));
await engine.dispose();
