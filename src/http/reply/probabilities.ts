import type { OutputToken, TokenProbability } from '../../request/result.ts';

/** The entries of OpenAI's and Ollama's `logprobs`, with llama.cpp's `id`. */
export function logprobsOf(tokens: OutputToken[]): object[] {
  const entryOf = ({ id, text, bytes, logprob }: TokenProbability): object => ({
    id,
    token: text,
    bytes,
    logprob,
  });
  return tokens.map((token) => ({ ...entryOf(token), top_logprobs: token.top.map(entryOf) }));
}

/** llama.cpp's entries under `post_sampling_probs`. */
export function probsOf(tokens: OutputToken[]): object[] {
  const entryOf = ({ id, text, bytes, logprob }: TokenProbability): object => ({
    id,
    token: text,
    bytes,
    prob: Math.exp(logprob),
  });
  return tokens.map((token) => ({ ...entryOf(token), top_probs: token.top.map(entryOf) }));
}
