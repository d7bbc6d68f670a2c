type Method = (this: never, ...args: never[]) => unknown;

/** Counts what `work` asks of WebGPU, by wrapping its methods for that long. */
export async function countGpuWork(work: () => Promise<unknown>): Promise<Record<string, number>> {
  const counts: Record<string, number> = {};
  const restorers: (() => void)[] = [];
  function count(heading: string, prototype: object, name: string, amount: Method = () => 1): void {
    const methods = prototype as Record<string, Method>;
    const original = methods[name];
    counts[heading] ??= 0;
    methods[name] = function (...args) {
      counts[heading] += amount.apply(this, args) as number;
      return original.apply(this, args);
    };
    restorers.push(() => (methods[name] = original));
  }

  count('Dispatches', GPUComputePassEncoder.prototype, 'dispatchWorkgroups');
  count('Dispatches', GPUComputePassEncoder.prototype, 'dispatchWorkgroupsIndirect');
  count('Submits', GPUQueue.prototype, 'submit');
  count('Buffers and bind groups made', GPUDevice.prototype, 'createBuffer');
  count('Buffers and bind groups made', GPUDevice.prototype, 'createBindGroup');
  count('Reads', GPUBuffer.prototype, 'mapAsync');
  count(
    'Read back, kB',
    GPUBuffer.prototype,
    'mapAsync',
    function (this: GPUBuffer, _mode, offset?: number, size?: number) {
      return (size ?? this.size - (offset ?? 0)) / 1e3;
    },
  );
  await work().finally(() => restorers.reverse().forEach((restore) => restore()));
  return counts;
}
