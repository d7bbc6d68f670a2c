import { accessGpu } from '#machine';
import { messageOf } from '../../request/engine-error.ts';
import { describeGpu, requestAdapter } from '../../hub/device.ts';
import { formatBytes } from '../../hub/format-bytes.ts';
import { buildProgram } from '../architectures/index.ts';
import { openCpuRunner } from '../cpu/open-runner.ts';
import { objectionTo } from '../load/place.ts';
import type { Program } from '../program.ts';
import { checkGpu } from '../webgpu/check.ts';
import { openGpuRunner } from '../webgpu/open-runner.ts';
import { sampleModel } from './sample-model.ts';
import { SPEED_CONTEXT, timeRunner } from './time-runner.ts';

export interface DeviceTestResult {
  /** Where models will run, and why. */
  verdict: string;
  /** Plain text, to paste into a bug report. */
  report: string;
}

interface Findings {
  verdict: string;
  lines: string[];
}

const ON_CPU = 'Models run on the CPU.';

/** Checks and times this device's kernels on a made-up model. A fault that it meets is part of its report. */
export async function runDeviceTest(): Promise<DeviceTestResult> {
  const program = buildProgram(sampleModel(), SPEED_CONTEXT);
  const cpuSpeed = await timeRunner(() => openCpuRunner(program, { contextSize: SPEED_CONTEXT })).catch(
    (error: unknown) => new Error(messageOf(error)),
  );
  const gpu = await testGpu(program);
  const verdict = cpuSpeed instanceof Error ? `The CPU's kernels failed (${cpuSpeed.message}).` : gpu.verdict;
  const { userAgent = 'unknown', hardwareConcurrency = 'unknown' } = globalThis.navigator ?? {};
  const lines = [
    `Bridle device test: ${verdict}`,
    `Browser: ${userAgent}`,
    `Cores: ${hardwareConcurrency}; isolated, so that threads work: ${globalThis.crossOriginIsolated ? 'yes' : 'no'}`,
    'Model: a llama of 100 million random weights, of 4 to 8 bits',
    `CPU speed: ${String(cpuSpeed)}`,
    ...gpu.lines,
  ];
  return { verdict, report: lines.join('\n') };
}

async function testGpu(program: Program): Promise<Findings> {
  const { gpu } = await accessGpu('webgpu');
  const adapter = await requestAdapter(gpu);
  if (!gpu || !adapter) return { verdict: `WebGPU is not available here. ${ON_CPU}`, lines: ['GPU: none'] };

  const { name, software, maxBindingBytes } = describeGpu(adapter);
  const lines = [
    `GPU: ${name || 'unnamed'}${software ? ' (software)' : ''}`,
    `GPU features: ${[...adapter.features].sort().join(', ')}`,
    `GPU limits: ${formatBytes(maxBindingBytes)} a buffer, ${adapter.limits.maxStorageBuffersPerShaderStage} buffers a shader`,
  ];
  try {
    const check = await checkGpu(program, { gpu, openCpu: openCpuRunner });
    lines.push(`GPU check: ${check.wrong ?? "Its results agree with the CPU's."}`);
    const speed = await timeRunner(() => openGpuRunner(program, { contextSize: SPEED_CONTEXT, gpu }));
    lines.push(`GPU speed: ${speed}`);
    const objection = software && !check.wrong ? 'WebGPU is only emulated here.' : objectionTo(check, true);
    const verdict = objection
      ? `${objection} ${ON_CPU}`
      : 'The GPU gives right results, and is faster than the CPU.';
    return { verdict, lines };
  } catch (error) {
    return {
      verdict: `The GPU failed the test. ${ON_CPU}`,
      lines: [...lines, `GPU fault: ${messageOf(error)}`],
    };
  }
}
