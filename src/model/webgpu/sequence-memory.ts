import type { GpuDevice } from './gpu-device.ts';
import type { CacheMemory, Memory } from './kernels/kernel.ts';
import type { GpuProgram, LoadedStep } from './loaded-program.ts';

const FIRST_POSITIONS = 256;

/** What a sequence leaves on the GPU: the cache and the snapshots. The bind groups are here since they name the cache. */
export class SequenceMemory {
  readonly bindGroups = new Map<LoadedStep, GPUBindGroup>();
  readonly isRecurrent: boolean;
  readonly #gpu: GpuDevice;
  readonly #contextSize: number;
  readonly #steps: LoadedStep[];
  readonly #buffers: Map<Memory, GPUBuffer>;
  readonly #caches: CacheMemory[];
  readonly #states: GPUBuffer[];
  readonly #slots: GPUBuffer[][] = [];
  /** Snapshots wait for the next pass, which can report a failure. */
  #moves: { slot: number; isSaving: boolean }[] = [];
  #positions = 0;

  constructor(gpu: GpuDevice, { body, head, buffers }: GpuProgram, contextSize: number) {
    this.#gpu = gpu;
    this.#contextSize = contextSize;
    this.#steps = [...body, ...head];
    this.#buffers = new Map(buffers);
    const memories = [...new Set(this.#steps.flatMap((step) => step.memories))];
    this.#caches = memories.filter((memory) => memory.kind === 'cache');
    this.#states = [...buffers].filter(([{ kind }]) => kind === 'state').map(([, buffer]) => buffer);
    this.isRecurrent = this.#states.length > 0;
  }

  holds(positions: number): boolean {
    return positions <= this.#positions;
  }

  /** The cache doubles. Each old buffer is freed as soon as it is copied, so that few are held twice. */
  makeRoom(positions: number): void {
    if (this.holds(positions)) return;
    const { device } = this.#gpu;
    const doubled = Math.min(this.#contextSize, Math.max(FIRST_POSITIONS, 2 * this.#positions));
    this.#positions = this.#caches.length > 0 ? Math.max(positions, doubled) : Infinity;
    for (const cache of this.#caches) {
      const old = this.#buffers.get(cache);
      const grown = this.#gpu.createBuffer(this.#positions * cache.bytesPerPosition);
      this.#buffers.set(cache, grown);
      if (!old) continue;
      const encoder = device.createCommandEncoder();
      encoder.copyBufferToBuffer(old, 0, grown, 0, old.size);
      device.queue.submit([encoder.finish()]);
      old.destroy();
    }
    for (const step of this.#steps) {
      if (this.bindGroups.has(step) && !step.memories.some(({ kind }) => kind === 'cache')) continue;
      const memories = step.memories.map((memory) => ({ buffer: this.#buffers.get(memory) as GPUBuffer }));
      this.bindGroups.set(step, this.#gpu.bind(step.pipeline, [...step.bindings, ...memories]));
    }
  }

  queueMove(slot: number, isSaving: boolean): void {
    this.#moves.push({ slot, isSaving });
  }

  /** The commands that save and restore snapshots, if any are due. */
  takeMoves(): GPUCommandBuffer[] {
    if (this.#moves.length === 0) return [];
    const encoder = this.#gpu.device.createCommandEncoder();
    for (const { slot, isSaving } of this.#moves.splice(0)) {
      const copies = (this.#slots[slot] ??= this.#states.map(({ size }) => this.#gpu.createBuffer(size)));
      this.#states.forEach((state, index) => {
        const [from, to] = isSaving ? [state, copies[index]] : [copies[index], state];
        encoder.copyBufferToBuffer(from, 0, to, 0, state.size);
      });
    }
    return [encoder.finish()];
  }
}
