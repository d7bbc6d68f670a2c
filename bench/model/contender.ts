/** By their names on the command line, in the order of the tables' columns. */
export const CONTENDERS = {
  'llama.cpp': 'llama.cpp, native',
  chromium: 'Bridle, Chromium',
  node: 'Bridle, Node',
  plain: 'Bridle, plain SIMD',
  wllama: 'wllama',
  'web-llm': 'web-llm',
};

export type ContenderName = keyof typeof CONTENDERS;

export const isOurs = (name: ContenderName): boolean => CONTENDERS[name].startsWith('Bridle');

export interface ModelFile {
  /** Such as 360M. */
  model: string;
  /** Such as Q4_0. */
  type: string;
  path: string;
  bytes: number;
}

/** Plain data, for it crosses to pages and threads. */
export interface Setup {
  file: ModelFile;
  /** Where the file is served. */
  url: string;
  threads: number;
  contextSize: number;
  onGpu: boolean;
}

/** Keeps the first `position` tokens, reads `prompt` at once, and then takes `written` one at a time. */
export interface Turn {
  position: number;
  prompt: number[];
  written: number[];
}

export interface Times {
  /** For a token of the prompt. */
  readMs: number;
  /** One for each token, or only their mean. */
  writeMs: number[];
  /** What a written token asks of the GPU, by the heading of its column. */
  gpuWork?: Record<string, number>;
}

/** One engine with one model loaded. */
export interface Contender {
  take(turn: Turn): Promise<Times>;
  /** The mean negative logarithm of the probability of each token after the first. */
  surprise(tokens: number[]): Promise<number>;
  close(): Promise<void>;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** A turn, for an engine that gives the last token's logits with `append`. */
export async function timeTurn(
  { prompt, written }: Turn,
  append: (tokens: number[]) => Promise<unknown>,
): Promise<Times> {
  const readMs = prompt.length > 0 ? (await timed(() => append(prompt))) / prompt.length : NaN;
  const writeMs: number[] = [];
  for (const token of written) writeMs.push(await timed(() => append([token])));
  return { readMs, writeMs };
}
