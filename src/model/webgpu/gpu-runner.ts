import type { Pass, Runner } from '../runner.ts';
import type { GpuDevice } from './gpu-device.ts';
import { BATCH_SIZE, rowQuads, type TokenRange } from './kernels/kernel.ts';
import { SPAN_BYTES, type GpuProgram, type LoadedStep } from './loaded-program.ts';
import { SequenceMemory } from './sequence-memory.ts';

/** `GPUMapMode.READ`. */
const MAP_READ = 1;

/** What one submit does: the body for `count` tokens, and the head for `rows` of them. Either may be 0. */
interface Work extends TokenRange {
  rows: number;
}

export class GpuRunner implements Runner {
  readonly batchSize = BATCH_SIZE;
  /** A cautious estimate, which no hardware GPU has confirmed: a pass mostly waits for its weights. */
  readonly rowCost = 0.4;
  readonly snapshots: Runner['snapshots'];
  readonly #gpu: GpuDevice;
  readonly #program: GpuProgram;
  readonly #memory: SequenceMemory;
  readonly #spanWords = new Uint32Array((2 * SPAN_BYTES) / 4);
  /** The commands for the next token, encoded while the GPU worked on the last. */
  #ready: { position: number; commands: GPUCommandBuffer } | undefined;

  constructor(gpu: GpuDevice, program: GpuProgram, contextSize: number) {
    this.#gpu = gpu;
    this.#program = program;
    const memory = (this.#memory = new SequenceMemory(gpu, program, contextSize));
    if (!memory.isRecurrent) return;
    this.snapshots = {
      save: (slot) => memory.queueMove(slot, true),
      restore: (slot) => memory.queueMove(slot, false),
    };
  }

  async run({ tokens, position, logitRows }: Pass): Promise<Float32Array> {
    const { width, rows: mostRows } = this.#program.logits;
    let logits: Float32Array | undefined;
    let done = 0;
    do {
      const work = { position, count: done ? 0 : tokens.length, rows: Math.min(mostRows, logitRows - done) };
      await this.#gpu.watch('inference_failed', async () => {
        this.#submit(work, tokens, tokens.length - logitRows + done);
        const mapped = this.#map(work.rows);
        this.#prepareFor(position + tokens.length);
        logits ??= new Float32Array(logitRows * width);
        await mapped;
        this.#readInto(logits.subarray(done * width), work.rows);
      });
      done += work.rows;
    } while (done < logitRows);
    return logits as Float32Array;
  }

  /** How long a first token takes if its dispatches are repeated, with one submit and one read for all. */
  time(repeats: number): Promise<number> {
    return this.#gpu.watch('inference_failed', async () => {
      const start = performance.now();
      this.#submit({ position: 0, count: 1, rows: 1 }, [0], 0, repeats);
      await this.#map(1);
      this.#program.logits.readback.unmap();
      return performance.now() - start;
    });
  }

  async dispose(): Promise<void> {
    this.#gpu.destroy();
  }

  #submit(work: Work, tokens: readonly number[], firstRow: number, repeats = 1): void {
    const { position, count, rows } = work;
    const { queue } = this.#gpu.device;
    this.#memory.makeRoom(position + count);
    this.#spanWords.set([count, position, 0, 0, ...tokens]);
    this.#spanWords.set([rows, position + firstRow, firstRow], SPAN_BYTES / 4);
    queue.writeBuffer(this.#program.spans, 0, this.#spanWords);
    if (count > 0) this.#writeTurns(work);

    const isNextToken = count === 1 && rows === 1 && position === this.#ready?.position;
    const commands = (isNextToken && this.#ready?.commands) || this.#encode(work, repeats);
    this.#ready = undefined;
    queue.submit([...this.#memory.takeMoves(), commands]);
  }

  #prepareFor(position: number): void {
    if (!this.#memory.holds(position + 1)) return;
    this.#ready = { position, commands: this.#encode({ position, count: 1, rows: 1 }, 1) };
  }

  #writeTurns({ position, count }: TokenRange): void {
    for (const { frequencies, magnitude, address } of this.#program.turns) {
      const stride = 4 * rowQuads(2 * frequencies.length);
      const floats = new Float32Array(count * stride);
      for (let token = 0; token < count; token++) {
        frequencies.forEach((frequency, pair) => {
          const angle = (position + token) * frequency;
          floats[token * stride + 2 * pair] = magnitude * Math.cos(angle);
          floats[token * stride + 2 * pair + 1] = magnitude * Math.sin(angle);
        });
      }
      this.#gpu.device.queue.writeBuffer(this.#program.arena, 16 * address, floats);
    }
  }

  #encode({ position, count, rows }: Work, repeats: number): GPUCommandBuffer {
    const { body, head, arena, logits } = this.#program;
    const encoder = this.#gpu.device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    for (let repeat = 0; repeat < repeats; repeat++) {
      if (count > 0) this.#dispatch(pass, body, { position, count });
      if (rows > 0) this.#dispatch(pass, head, { position, count: rows });
    }
    pass.end();
    encoder.copyBufferToBuffer(arena, 16 * logits.address, logits.readback, 0, this.#readBytes(rows));
    return encoder.finish();
  }

  #dispatch(pass: GPUComputePassEncoder, steps: LoadedStep[], span: TokenRange): void {
    for (const step of steps) {
      const grid = step.grid(span);
      if (!grid) continue;
      pass.setPipeline(step.pipeline);
      pass.setBindGroup(0, this.#memory.bindGroups.get(step) as GPUBindGroup);
      pass.dispatchWorkgroups(...grid);
    }
  }

  /** A pass without logits is read too, for that is how its end, or the loss of the device, is seen. */
  #readBytes(rows: number): number {
    return 16 * Math.max(1, rows * rowQuads(this.#program.logits.width));
  }

  #map(rows: number): Promise<void> {
    return this.#program.logits.readback.mapAsync(MAP_READ, 0, this.#readBytes(rows));
  }

  #readInto(logits: Float32Array, rows: number): void {
    const { width, readback } = this.#program.logits;
    const floats = new Float32Array(readback.getMappedRange(0, this.#readBytes(rows)));
    for (let row = 0; row < rows; row++) {
      const start = 4 * row * rowQuads(width);
      logits.set(floats.subarray(start, start + width), row * width);
    }
    readback.unmap();
  }
}
