import { EngineError } from '../../errors/engine-error.ts';
import type { Device } from '../../hub/device.ts';
import type { LoadOptions } from '../../hub/load-options.ts';
import { openCpuRunner } from '../cpu/open-runner.ts';
import { openModelFiles } from '../formats/open-model-files.ts';
import type { OpenedModel } from '../loaded-model.ts';
import { Sequence } from '../sequence.ts';
import { planFor } from './placement.ts';

/** Runs a GGUF file or a checkpoint on Bridle's own kernels. */
export async function openModel(id: string, device: Device, options: LoadOptions): Promise<OpenedModel> {
  const { signal, threads } = options;
  if (options.device === 'webgpu') {
    throw new EngineError(
      'device_unsupported',
      "WebGPU is not available here. Leave out the device option, or set it to 'wasm'.",
    );
  }
  const check = (headers: Parameters<typeof planFor>[0]): void => void planFor(headers, device, options);
  const { weights, tokenizer } = await openModelFiles(id, { ...options, check });
  options.onProgress?.({ phase: 'prepare', loadedBytes: 0, totalBytes: 0 });
  const { program, contextSize } = planFor(weights, device, options);
  const runner = await openCpuRunner(program, { contextSize, signal, threads });
  const sequence = new Sequence(runner, { logitCount: program.logits.width, contextSize });
  return { ...tokenizer, sequence, placement: () => ({ device: options.device ?? 'wasm' }) };
}
