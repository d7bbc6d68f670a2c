import type { Page } from '@playwright/test';

/** The Test pane and the diagram. */
export function explainOn(page: Page) {
  const pane = page.getByRole('region', { name: 'Test', exact: true });
  const diagram = page.getByRole('group', { name: 'Railroad diagram' });
  const rows = pane.getByRole('listitem');
  const parts = {
    pane,
    rows,
    diagram,
    field: (number: number) => pane.getByRole('textbox', { name: `Test string ${number}`, exact: true }),
    sampleButton: pane.getByRole('button', { name: 'Random sample' }),
    diagramTab: page.getByRole('tab', { name: 'Diagram' }),
    box: (name: string | RegExp) => diagram.getByRole('button', { name, exact: true }),
    lit: diagram.locator('[aria-current]'),
  };

  async function removeAll() {
    await rows.first().waitFor();
    while ((await rows.count()) > 0) await pane.getByRole('button', { name: 'Remove test 1' }).click();
  }

  async function add(text: string) {
    await pane.getByRole('button', { name: 'Add test' }).click();
    await page.keyboard.insertText(text);
  }

  return { ...parts, removeAll, add };
}
