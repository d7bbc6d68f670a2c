import { expect, type Page } from '@playwright/test';

/** Long enough for a first download. */
export const LOADING = { timeout: 540_000 };

export interface Job {
  /** Without one, the run is unconstrained. */
  grammar?: string;
  prompt: string;
  maxTokens?: number;
  temperature?: number;
  seed?: number;
  contextSize?: number;
}

/** The page as a user meets it: by roles and names alone. */
export function playgroundOn(page: Page) {
  const parts = {
    page,
    grammar: page.getByRole('textbox', { name: 'Grammar' }),
    schema: page.getByRole('textbox', { name: 'Schema' }),
    regex: page.getByRole('textbox', { name: 'Regex' }),
    kind: (name: string) => page.getByRole('radio', { name }),
    value: page.getByRole('region', { name: 'Value' }),
    prompt: page.getByRole('textbox', { name: 'Prompt' }),
    problems: page.getByRole('region', { name: 'Problems' }),
    output: page.getByRole('region', { name: 'Output' }),
    model: page.getByRole('combobox', { name: 'Model' }),
    status: page.getByRole('status'),
    runButton: page.getByRole('button', { name: /^Run/ }),
    stopButton: page.getByRole('button', { name: /^(Stop|Cancel)$/ }),
    setting: (name: string) => page.getByRole('spinbutton', { name }),
  };

  async function fill({ grammar, prompt, maxTokens = 24, temperature = 0, seed, contextSize }: Job) {
    await parts.kind('GBNF').check();
    if (grammar !== undefined) await parts.grammar.fill(grammar);
    await page.getByRole('checkbox', { name: 'Unconstrained' }).setChecked(grammar === undefined);
    await parts.prompt.fill(prompt);
    const settings = { Temperature: temperature, Seed: seed, 'Max tokens': maxTokens, Context: contextSize };
    for (const [name, value] of Object.entries(settings)) await parts.setting(name).fill(`${value ?? ''}`);
  }

  /** Waits for the run to end, and gives the output exactly, with its white space. */
  async function finished() {
    await expect(parts.runButton).toBeEnabled(LOADING);
    return (await parts.output.textContent()) ?? '';
  }

  async function run(job?: Job) {
    if (job) await fill(job);
    await parts.runButton.click();
    return finished();
  }

  /** Runs what a kind's editor and prompt hold, whatever settings earlier runs left. */
  async function runKind(name: string) {
    await fill({ grammar: '', prompt: '', maxTokens: 48 });
    await parts.kind(name).check();
    return run();
  }

  return { ...parts, fill, finished, run, runKind };
}

export type Playground = ReturnType<typeof playgroundOn>;
