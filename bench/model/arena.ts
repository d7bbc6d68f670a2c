import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { bundleForBrowser, bundleForNode } from '../bundle.ts';
import { npmInstall, PEERS } from '../peers.ts';
import type { Contender, ContenderName, ModelFile, Setup, Times, Turn } from './contender.ts';
import { Chromium } from './contenders/chromium.ts';
import { LLAMA_CPP_PACKAGES, openLlamaCpp, tokenize } from './contenders/llama-cpp.ts';
import { openInThread } from './contenders/node.ts';
import type { Options } from './options.ts';
import { serveFolders } from './site.ts';

export const PEER_PACKAGES = [...LLAMA_CPP_PACKAGES, '@wllama/wllama@3.13.0'];
const DAWN_PACKAGE = 'webgpu@0.6.2';
const PROSE = ['design.md', 'models.md', 'engine.md'];
/** Long enough for the last contender's threads to stop spinning. */
const PAUSE_MS = 50;

export type Field = Map<ContenderName, Contender>;

/** What the parts share: the bundles, their server, and a browser. */
export class Arena {
  readonly options: Options;
  readonly origin: string;
  readonly chromium: Chromium;
  readonly #threadScript: string;

  static async open(options: Options): Promise<Arena> {
    npmInstall(PEER_PACKAGES);
    if (options.onGpu && options.contenders.includes('node')) npmInstall([DAWN_PACKAGE]);
    const origin = await serveFolders({
      bundle: dirname(await bundleForBrowser('model/contenders/page.ts')),
      wllama: join(PEERS, 'node_modules/@wllama/wllama/esm'),
      models: options.folder,
    });
    return new Arena(options, origin, await bundleForNode('model/contenders/node-thread.ts'));
  }

  private constructor(options: Options, origin: string, threadScript: string) {
    this.options = options;
    this.origin = origin;
    this.chromium = new Chromium(origin, options.onGpu);
    this.#threadScript = threadScript;
  }

  urlOf({ path }: ModelFile): string {
    return `${this.origin}/models/${encodeURIComponent(basename(path))}`;
  }

  /** The start of the project's own manual. */
  async prose(file: ModelFile, tokenCount: number): Promise<number[]> {
    const pages = PROSE.map((name) => readFileSync(join(PEERS, '../../docs', name), 'utf8'));
    return (await tokenize(file, pages.join('\n'))).slice(0, tokenCount);
  }

  /** Has all of `names` loaded at once, for the length of `work`. */
  async withField<T>(
    names: ContenderName[],
    given: Omit<Setup, 'url' | 'onGpu'>,
    work: (field: Field) => Promise<T>,
  ): Promise<T> {
    const setup = { ...given, url: this.urlOf(given.file), onGpu: this.options.onGpu };
    const field: Field = new Map();
    try {
      for (const name of names) field.set(name, await this.#open(name, setup));
      return await work(field);
    } finally {
      for (const contender of field.values()) await contender.close();
    }
  }

  #open(name: ContenderName, setup: Setup): Promise<Contender> {
    if (name === 'llama.cpp') return openLlamaCpp(setup);
    return name === 'node' ? openInThread(this.#threadScript, setup) : this.chromium.open(name, setup);
  }
}

/** The contenders take turns, and a different one starts each round, so that none is favoured by a quiet spell. */
export async function interleave(
  field: Field,
  turn: Turn,
  rounds: number,
): Promise<Map<ContenderName, Times[]>> {
  const entries = [...field];
  const times = new Map(entries.map(([name]) => [name, [] as Times[]]));
  for (let round = 0; round < rounds; round++) {
    for (const index of entries.keys()) {
      const [name, contender] = entries[(index + round) % entries.length];
      await setTimeout(PAUSE_MS);
      times.get(name)?.push(await contender.take(turn));
    }
  }
  return times;
}
