import { accessGpu } from '#machine';
import type { StoredFile } from '../../../src/hub/store/file-store.ts';
import { buildProgram } from '../../../src/model/architectures/index.ts';
import { openCpuRunner } from '../../../src/model/cpu/open-runner.ts';
import type { Program } from '../../../src/model/program.ts';
import type { Runner } from '../../../src/model/runner.ts';
import { Sequence } from '../../../src/model/sequence.ts';
import { gpuTokenCost, openGpuRunner } from '../../../src/model/webgpu/open-runner.ts';
import { openGguf } from '../../../src/model/weights/gguf/open-gguf.ts';
import { timeTurn, type Contender, type Setup } from '../contender.ts';
import { countGpuWork } from './gpu-work.ts';

/** Rows of logits to hold at a time. */
const SCORED_AT_ONCE = 64;

/** Bridle's own kernels, in a page or in Node. It opens the runner itself, so that nothing can fall back. */
export async function openBridle(setup: Setup, relaxedSimd = true): Promise<Contender> {
  const { contextSize, threads, onGpu } = setup;
  const program = buildProgram(await openGguf([servedFile(setup)]), contextSize);
  const runner = await (onGpu
    ? openOnGpu(program, setup)
    : openCpuRunner(program, { contextSize, threads, relaxedSimd }));
  if ('threads' in runner && runner.threads !== threads) throw new Error('The threads did not start.');
  const sequence = new Sequence(runner, { contextSize, logitCount: program.logits.width });
  const contender = contenderOf(sequence);
  if (!onGpu) return contender;

  await sequence.append([0]);
  const gpuWork = {
    ...(await countGpuWork(() => sequence.append([0]))),
    'Read on the GPU, MB': gpuTokenCost(program, 1).bytesRead / 1e6,
  };
  return { ...contender, take: async (turn) => ({ ...(await contender.take(turn)), gpuWork }) };
}

export function contenderOf(sequence: Sequence): Contender {
  return {
    async take(turn) {
      sequence.cutBack(turn.position);
      return timeTurn(turn, (tokens) => sequence.append(tokens));
    },
    async surprise(tokens) {
      sequence.cutBack(0);
      const last = tokens.length - 1;
      let sum = 0;
      for (let start = 0; start < last; start += SCORED_AT_ONCE) {
        const rows = await sequence.appendEach(tokens.slice(start, Math.min(last, start + SCORED_AT_ONCE)));
        rows.forEach((logits, row) => (sum += surpriseAt(logits, tokens[start + row + 1])));
      }
      return sum / last;
    },
    close: () => sequence.dispose(),
  };
}

function surpriseAt(logits: Float32Array, token: number): number {
  return Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit - logits[token]), 0));
}

async function openOnGpu(program: Program, { contextSize }: Setup): Promise<Runner> {
  const { gpu, fault = 'WebGPU is not available here.' } = await accessGpu('webgpu');
  if (!gpu) throw new Error(fault);
  return openGpuRunner(program, { contextSize, gpu });
}

function servedFile({ url, file }: Setup): StoredFile {
  return {
    size: file.bytes,
    async read(start, end) {
      const response = await fetch(url, {
        headers: { Range: `bytes=${start}-${end - 1}` },
        cache: 'no-store',
      });
      return new Uint8Array(await response.arrayBuffer());
    },
  };
}
