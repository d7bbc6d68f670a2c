import { accessGpu } from '#machine';
import { describeGpu, requestAdapter, type Device } from '../../hub/device.ts';
import type { LoadOptions } from '../../hub/load-options.ts';
import { openCpuRunner } from '../cpu/open-runner.ts';
import { openModelFiles } from '../formats/open-model-files.ts';
import type { OpenedModel } from '../loaded-model.ts';
import { summaryOf } from '../weights/summary.ts';
import { gpuRefusal, place, type Devices } from './place.ts';
import { planFor } from './plan.ts';
import { unlessStalled } from './runtime-download.ts';

/** Runs a GGUF file or a checkpoint on Bridle's own kernels. */
export async function openModel(id: string, probed: Device, options: LoadOptions): Promise<OpenedModel> {
  const { signal, threads, onProgress } = options;
  const { gpu, fault } = await accessGpu(options.device);
  const adapter = await requestAdapter(gpu);
  if (options.device === 'webgpu' && !adapter)
    throw gpuRefusal(fault ?? 'WebGPU is not available here.', true);
  const device = { ...probed, gpu: adapter && describeGpu(adapter) };

  const { weights, tokenizer } = await openModelFiles(id, {
    ...options,
    check: (headers) => void planFor(headers, device, options),
  });
  const plan = planFor(weights, device, options);
  const { program, contextSize } = plan;
  const report = (phase: 'check' | 'prepare'): void => onProgress?.({ phase, loadedBytes: 0, totalBytes: 0 });

  const devices: Devices = { openCpu: (signal) => openCpuRunner(program, { contextSize, signal, threads }) };
  if (gpu && plan.triesGpu) {
    // If the kernels cannot be fetched, that too is a failure of the GPU alone.
    devices.gpu = {
      async check() {
        const { checkGpu } = await unlessStalled(import('../webgpu/check.ts'));
        return checkGpu(program, {
          gpu,
          signal,
          openCpu: (part, given) => openCpuRunner(part, { ...given, threads }),
        });
      },
      async open() {
        const { openGpuRunner } = await unlessStalled(import('../webgpu/open-runner.ts'));
        return openGpuRunner(program, { contextSize, signal, gpu });
      },
    };
  }
  const { sequence, placement } = await place(plan, devices, { signal, report });
  const opened = { ...tokenizer, sequence, weights: summaryOf(weights) };
  if (options.device !== 'native') return { ...opened, placement };

  // Whoever asks for the fastest is told why that is not a GPU.
  const absence = devices.gpu ? {} : { fallbackReason: fault ?? 'This machine has no hardware GPU.' };
  return { ...opened, placement: () => ({ ...placement(), ...absence, device: 'native' }) };
}
