import type { ReplyEnding } from './steps.ts';

/** llama.cpp's `timings`. */
export function timingsOf({ result, stats }: ReplyEnding): Record<string, number> {
  const { cachedTokens, firstTokenMs, outputTokens, tokensPerSecond } = stats;
  const outputMs = ratio(1000 * outputTokens, tokensPerSecond);
  return {
    cache_n: cachedTokens,
    ...phase('prompt', result.usage.promptTokens - cachedTokens, firstTokenMs),
    ...phase('predicted', outputTokens, outputMs),
  };
}

function phase(name: string, tokens: number, ms: number): Record<string, number> {
  return {
    [`${name}_n`]: tokens,
    [`${name}_ms`]: ms,
    [`${name}_per_token_ms`]: ratio(ms, tokens),
    [`${name}_per_second`]: ratio(1000 * tokens, ms),
  };
}

function ratio(dividend: number, divisor: number): number {
  return divisor > 0 ? dividend / divisor : 0;
}
