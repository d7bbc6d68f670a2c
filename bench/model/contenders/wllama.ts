import type { Contender, Setup } from '../contender.ts';

/** Served from the peers' folder. */
const FOLDER = '/wllama';
/** One token in any vocabulary. */
const WORD = ' the';

/** It takes no token ids, and times itself. */
export async function openWllama({ url, threads, contextSize, onGpu }: Setup): Promise<Contender> {
  const { Wllama } = await import(/* @vite-ignore */ new URL(`${FOLDER}/index.js`, location.href).href);
  const log: string[] = [];
  const note = (...words: unknown[]): void => void log.push(words.join(' '));
  const logger = { debug: note, log: note, warn: note, error: note };
  const wllama = new Wllama({ default: `${FOLDER}/wasm/wllama.wasm` }, { logger });
  // Otherwise it may fetch another build from a CDN.
  wllama.setCompat(null);
  await wllama.loadModelFromUrl(url, {
    n_threads: threads,
    n_ctx: contextSize,
    n_parallel: 1,
    n_gpu_layers: onGpu ? 999 : 0,
    warmup: false,
  });
  if (onGpu && !log.some((line) => /WebGPU\S* model buffer size/.test(line)))
    throw new Error(
      'wllama has put its model on the CPU, as it does without shader-f16. Give --contenders chromium.',
    );
  return {
    async take({ position, prompt, written }) {
      const { timings } = await wllama.createCompletion({
        prompt: WORD.repeat(position + prompt.length),
        cache_prompt: position > 0,
        // The first comes from the prompt's pass.
        max_tokens: written.length + 1,
        temperature: 0,
        ignore_eos: true,
      });
      return { readMs: timings.prompt_per_token_ms, writeMs: [timings.predicted_ms / written.length] };
    },
    surprise: async () => NaN,
    async close() {
      await wllama.exit();
      await wllama.cacheManager.clear();
    },
  };
}
