import { chromium, type BrowserContext, type JSHandle, type Page } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findChromium } from '../../../e2e/support/chromium.ts';
import type { EngineOptions } from '../../../src/engine/index.ts';
import type { Contender, Setup } from '../contender.ts';
import type * as PageModule from './page.ts';
import type { Start } from './start-engine.ts';

/** On Linux, Chromium otherwise offers only its software adapter, and no float16 on NVIDIA's. */
const GPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--ignore-gpu-blocklist',
  '--enable-features=Vulkan',
  '--enable-dawn-features=vulkan_enable_f16_on_nvidia',
];

/** A browser with a profile on disk, since a private window has too little storage for a model. */
export class Chromium {
  readonly #origin: string;
  readonly #flags: string[];
  readonly #profile = mkdtempSync(join(tmpdir(), 'bridle-bench-'));
  #context: BrowserContext | undefined;

  constructor(origin: string, onGpu: boolean) {
    this.#origin = origin;
    this.#flags = onGpu ? GPU_FLAGS : [];
  }

  /** Its version, and its GPU if it has one. */
  async describe(): Promise<string> {
    const { page, module } = await this.#newPage();
    const { gpu } = await module.evaluate(({ probeDevice }) => probeDevice());
    await page.close();
    const adapter = gpu ? ` with ${gpu.software ? 'an emulated' : 'the'} GPU (${gpu.name})` : '';
    return `Chromium ${this.#context?.browser()?.version()}${adapter}`;
  }

  /** Each has a page of its own. */
  async open(name: keyof typeof PageModule.contenders, setup: Setup): Promise<Contender> {
    const { page, module } = await this.#newPage();
    const remote = await module.evaluateHandle(
      ({ contenders }, given) => contenders[given.name](given.setup),
      { name, setup },
    );
    return {
      take: (turn) => remote.evaluate((contender, given) => contender.take(given), turn),
      surprise: (tokens) => remote.evaluate((contender, given) => contender.surprise(given), tokens),
      async close() {
        await remote.evaluate((contender) => contender.close());
        await page.close();
      },
    };
  }

  /** Starts an engine in a newly started browser. `bytes` is what that adds to the memory of the pages' processes. */
  async startEngine(options: Pick<EngineOptions, 'model' | 'threads'>): Promise<Start & { bytes: number }> {
    await this.#quit();
    const { module } = await this.#newPage();
    const before = await this.#residentBytes();
    const start = await module.evaluate(({ startEngine }, given) => startEngine(given), options);
    // The model's renderer is the one that grew most. The browser's own are still starting.
    const growths = [...(await this.#residentBytes())].map(
      ([id, bytes]) => bytes - (before.get(id) ?? bytes),
    );
    const bytes = growths.length > 0 ? Math.max(...growths) : NaN;
    await this.#quit();
    return { ...start, bytes };
  }

  /** Ends the browser, and deletes what it has stored. It starts again when it is next used. */
  async reset(): Promise<void> {
    await this.#quit();
    rmSync(this.#profile, { recursive: true, force: true });
  }

  async #quit(): Promise<void> {
    await this.#context?.close();
    this.#context = undefined;
  }

  async #newPage(): Promise<{ page: Page; module: JSHandle<typeof PageModule> }> {
    const options = { executablePath: findChromium(), args: this.#flags };
    const page = await (this.#context ??= await chromium.launchPersistentContext(
      this.#profile,
      options,
    )).newPage();
    await page.goto(this.#origin);
    return { page, module: await page.evaluateHandle<typeof PageModule>("import('/bundle/module.js')") };
  }

  /** Of each renderer, by its process id. */
  async #residentBytes(): Promise<Map<number, number>> {
    const session = await this.#context?.browser()?.newBrowserCDPSession();
    if (!session || process.platform === 'win32') return new Map();
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    const ids = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
    const lines = execFileSync('ps', ['-o', 'pid=,rss=', '-p', ids.join()], { encoding: 'utf8' });
    return new Map([...lines.matchAll(/(\d+) +(\d+)/g)].map(([, id, kibibytes]) => [+id, 1024 * +kibibytes]));
  }
}
