import { SNAPSHOT_SLOTS, type Runner } from './runner.ts';

interface Snapshot {
  slot: number;
  length: number;
}

/** How far a runner has read, and the snapshots by which a recurrent one goes back. */
export class RunnerCache {
  readonly runner: Runner;
  #length = 0;
  /** Shortest first. */
  #snapshots: Snapshot[] = [];
  /** The lengths at which to take one. */
  #stops: number[] = [];
  #slotToRestore: number | undefined;

  constructor(runner: Runner) {
    this.runner = runner;
  }

  get length(): number {
    return this.#length;
  }

  /** Goes back to `length`, or as near below it as the runner can. */
  cutBack(length: number): void {
    this.#stops = this.#stops.filter((stop) => stop <= length);
    if (length >= this.#length) return;
    this.#snapshots = this.#snapshots.filter((snapshot) => snapshot.length <= length);
    const nearest = this.#snapshots.at(-1);
    this.#slotToRestore = nearest?.slot;
    this.#length = this.runner.snapshots || this.runner.isAppendOnly ? (nearest?.length ?? 0) : length;
  }

  /** Makes cutting back to `length` free, once the runner has read past it. */
  expectReturnTo(length: number): void {
    if (this.runner.snapshots && length > 0 && length >= this.#length) this.#stops.push(length);
  }

  /** Reads the next batch of `tokens`, and gives the logits of those in it from index `firstWanted` on. */
  async readBatch(tokens: readonly number[], firstWanted: number): Promise<Float32Array> {
    const position = this.#length;
    if (this.#slotToRestore !== undefined) this.runner.snapshots?.restore(this.#slotToRestore);
    this.#slotToRestore = undefined;
    if (this.#stops.includes(position)) this.#takeSnapshot();
    this.#stops = this.#stops.filter((stop) => stop > position);

    const end = Math.min(tokens.length, position + this.runner.batchSize, ...this.#stops);
    const logitRows = Math.max(0, end - Math.max(position, firstWanted));
    const logits = await this.runner.run({ tokens: tokens.slice(position, end), position, logitRows });
    this.#length = end;
    return logits;
  }

  #takeSnapshot(): void {
    const snapshots = this.#snapshots;
    if (snapshots.at(-1)?.length === this.#length) return;
    // The first is kept, for it is the likeliest to be a prefix that other prompts share.
    if (snapshots.length === SNAPSHOT_SLOTS) snapshots.splice(1, 1);
    let slot = 0;
    while (snapshots.some((snapshot) => snapshot.slot === slot)) slot++;
    this.runner.snapshots?.save(slot);
    snapshots.push({ slot, length: this.#length });
  }
}
