import { memoryBytes } from '#machine';
import { WordedError, words, type Wording } from '../../request/wording.ts';
import { hasHardwareGpu, type Device } from '../../hub/device.ts';
import { formatBytes } from '../../hub/format-bytes.ts';
import type { LoadOptions } from '../../hub/load-options.ts';
import { buildProgram, maxContextOf } from '../architectures/index.ts';
import { cpuMemoryBytes } from '../cpu/open-runner.ts';
import type { Program } from '../program.ts';
import type { Weights } from '../weights/weights.ts';
import { chooseContextSize } from './context-size.ts';

/** How a model is to run on a device. */
export interface LoadPlan {
  program: Program;
  contextSize: number;
  triesGpu: boolean;
  /** The GPU was asked for by name, and is never left. */
  insistsOnGpu: boolean;
  fitsCpu: boolean;
}

type PlanOptions = Pick<LoadOptions, 'device' | 'contextSize' | 'weights'>;

/** WebGPU does not tell how much memory there is, so only what no desktop's GPU holds is refused. */
const MAX_GPU_BYTES = 32e9;
/** A default context is halved, down to this, for a model that would not fit with it. */
const LEAST_DEFAULT_CONTEXT = 1024;

/** Decides from the headers alone, or refuses the model. */
export function planFor(weights: Weights, device: Device, options: PlanOptions): LoadPlan {
  const insistsOnGpu = options.device === 'webgpu';
  const triesGpu = insistsOnGpu || (options.device !== 'wasm' && hasHardwareGpu(device));
  const cpuRoom = memoryBytes(device);
  const hasOwnMemory = triesGpu && hasHardwareGpu(device) && !device.phone;
  const room = hasOwnMemory ? Math.max(cpuRoom, MAX_GPU_BYTES) : cpuRoom;

  let contextSize = chooseContextSize(options.contextSize, maxContextOf(weights), device);
  for (;;) {
    const program = buildProgram(weights, contextSize);
    const bytes = cpuMemoryBytes(program, contextSize);
    if (bytes <= room) return { program, contextSize, triesGpu, insistsOnGpu, fitsCpu: bytes <= cpuRoom };
    if (options.contextSize !== undefined || contextSize <= LEAST_DEFAULT_CONTEXT) {
      const fitsSmallContext =
        contextSize > LEAST_DEFAULT_CONTEXT && cpuMemoryBytes(program, LEAST_DEFAULT_CONTEXT) <= room;
      const sizes = `it takes ${formatBytes(bytes)}, and there is room for ${formatBytes(room)}`;
      throw new WordedError(
        'device_unsupported',
        words`This model is too large for this device: with a context of ${contextSize} tokens ${sizes}. ${adviceOn(fitsSmallContext, options)}`,
        [fitsSmallContext ? 'contextSize' : 'model'],
      );
    }
    contextSize = Math.max(LEAST_DEFAULT_CONTEXT, Math.floor(contextSize / 2));
  }
}

function adviceOn(fitsSmallContext: boolean, { weights }: PlanOptions): string | Wording {
  if (fitsSmallContext) return 'Choose a smaller context.';
  return weights === 'exact'
    ? words`Leave out ${{ path: ['weights'], value: weights }}, or choose a smaller model.`
    : 'Choose a smaller model, or a GGUF file of it with fewer bits.';
}
