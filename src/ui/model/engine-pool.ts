import type { Engine, EngineOptions, LoadProgress } from '../../engine/index.ts';

export type EngineChoice = Pick<EngineOptions, 'model' | 'hub' | 'device' | 'contextSize'>;

export interface Borrower {
  onProgress(progress: LoadProgress): void;
}

export interface Lease {
  readonly engine: Promise<Engine>;
  serves(choice: EngineChoice): boolean;
  /** The last release cancels the load, or frees the model. */
  release(): Promise<void>;
}

interface Entry {
  choice: EngineChoice;
  borrowers: Set<Borrower>;
  cancel: AbortController;
  loading: Promise<Engine>;
  progress?: LoadProgress;
  engine?: Engine;
}

/** Loads each model once, however many ask for it, and keeps it while any of them holds a lease. */
export class EnginePool {
  readonly #createEngine: (options: EngineOptions) => Promise<Engine>;
  readonly #entries = new Set<Entry>();

  constructor(createEngine: (options: EngineOptions) => Promise<Engine>) {
    this.#createEngine = createEngine;
  }

  borrow(choice: EngineChoice, borrower: Borrower): Lease {
    const entry = [...this.#entries].find((held) => serves(held, choice)) ?? this.#load(choice);
    entry.borrowers.add(borrower);
    if (entry.progress && !entry.engine) borrower.onProgress(entry.progress);
    return {
      engine: entry.loading,
      serves: (wanted) => this.#entries.has(entry) && serves(entry, wanted),
      release: async () => {
        entry.borrowers.delete(borrower);
        if (entry.borrowers.size === 0) await this.#end(entry);
      },
    };
  }

  #load(choice: EngineChoice): Entry {
    const cancel = new AbortController();
    const borrowers = new Set<Borrower>();
    const onProgress = (progress: LoadProgress): void => {
      entry.progress = progress;
      for (const borrower of borrowers) borrower.onProgress(progress);
    };
    const loading = this.#createEngine({ ...choice, onProgress, signal: cancel.signal }).then(
      (engine) => (entry.engine = engine),
    );
    const entry: Entry = { choice, borrowers, cancel, loading };
    loading.catch(() => this.#entries.delete(entry));
    this.#entries.add(entry);
    return entry;
  }

  async #end(entry: Entry): Promise<void> {
    if (!this.#entries.delete(entry)) return;
    entry.cancel.abort();
    // A load may finish just as it is cancelled.
    await entry.loading.then((engine) => engine.dispose()).catch(() => undefined);
  }
}

function serves({ choice, engine }: Entry, { model, hub, device, contextSize }: EngineChoice): boolean {
  const sameContext =
    contextSize === choice.contextSize || (engine !== undefined && contextSize === engine.model.contextSize);
  return sameContext && model === choice.model && hub === choice.hub && device === choice.device;
}

/** The page's pool. The engine's code is fetched with the first model. */
export const sharedPool = new EnginePool(async (options) =>
  (await import('../../engine/create-engine.ts')).createEngine(options),
);
