/** Runs work one piece at a time, in the order in which it was added. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  add<T>(work: () => Promise<T>): Promise<T> {
    const turn = this.#last.then(work);
    // A failure belongs to its own caller, not to the next in line.
    this.#last = turn.catch(() => {});
    return turn;
  }
}
