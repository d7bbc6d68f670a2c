/** What transformers writes with the test model, greedily and in float32. */
export const PYTORCH = {
  request: {
    prompt: 'What is the capital of France, and what is it known for?',
    temperature: 0,
    maxTokens: 24,
  },
  text: 'The capital of France is Paris. Paris is known for its iconic landmarks, museums, and cultural institutions, including the E',
};
