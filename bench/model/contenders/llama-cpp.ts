import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PEERS } from '../../peers.ts';
import { timeTurn, type Contender, type ModelFile, type Setup } from '../contender.ts';

const VERSION = '3.22.1';
const SYSTEM = { darwin: 'mac', win32: 'win' }[process.platform as string] ?? process.platform;
const BUILD = `${SYSTEM}-${process.arch}`.replace('mac-arm64', '$&-metal');
export const LLAMA_CPP_PACKAGES = [`node-llama-cpp@${VERSION}`, `@node-llama-cpp/${BUILD}@${VERSION}`];

/** The parts of node-llama-cpp that are used. Its own types are there only once it is installed. */
interface Model {
  tokenize(text: string): number[];
  createContext(options: object): Promise<{ getSequence(): LlamaSequence }>;
  dispose(): Promise<void>;
}

interface LlamaSequence {
  nextTokenIndex: number;
  eraseContextTokenRanges(ranges: { start: number; end: number }[]): Promise<void>;
  controlledEvaluate(
    items: (number | [number, object])[],
  ): Promise<{ next: { logits: Map<number, number>; totalLogitWeight: number } }[]>;
}

let library: Promise<{ loadModel(options: object): Promise<Model> }>;

async function loadModel({ path }: ModelFile, options: object = {}): Promise<Model> {
  const { getLlama } = await import(
    pathToFileURL(join(PEERS, 'node_modules/node-llama-cpp/dist/index.js')).href
  );
  const llama = await (library ??= getLlama({
    gpu: BUILD.endsWith('metal') && 'metal',
    build: 'never',
    skipDownload: true,
    maxThreads: 0,
    logLevel: 'error',
  }));
  return llama.loadModel({ modelPath: path, gpuLayers: 0, ...options });
}

export async function tokenize(file: ModelFile, text: string): Promise<number[]> {
  const model = await loadModel(file, { vocabOnly: true });
  const tokens = model.tokenize(text);
  await model.dispose();
  return tokens;
}

/** Always on the CPU, with its default settings. */
export async function openLlamaCpp({ file, threads, contextSize }: Setup): Promise<Contender> {
  const model = await loadModel(file);
  const sequence = (await model.createContext({ contextSize, threads })).getSequence();
  const cutBack = (start: number): Promise<void> =>
    sequence.eraseContextTokenRanges([{ start, end: sequence.nextTokenIndex }]);
  return {
    async take(turn) {
      await cutBack(turn.position);
      // Asking for the likeliest token is its cheapest way to have the logits computed.
      const wanted = { generateNext: { token: true } };
      return timeTurn(turn, (tokens) =>
        sequence.controlledEvaluate([...tokens.slice(0, -1), [tokens[tokens.length - 1], wanted]]),
      );
    },
    async surprise([first, ...rest]) {
      await cutBack(0);
      // The weight is relative to the highest logit, which its `includeMax` fails to give.
      const outputs = await sequence.controlledEvaluate(
        rest.map((next, index) => [
          rest[index - 1] ?? first,
          {
            generateNext: {
              logits: { filter: { tokens: [next], includeTop: 1 } },
              totalLogitWeight: true,
            },
          },
        ]),
      );
      const surprises = outputs.map(
        ({ next: { logits, totalLogitWeight } }, index) =>
          Math.max(...logits.values()) + Math.log(totalLogitWeight) - (logits.get(rest[index]) ?? NaN),
      );
      return surprises.reduce((sum, surprise) => sum + surprise) / rest.length;
    },
    close: () => model.dispose(),
  };
}
