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

  return { ...parts, fill, finished, run };
}

export type Playground = ReturnType<typeof playgroundOn>;
