import { GrammarError } from '../../../grammar/ir/diagnostic.ts';
import { EngineError, messageOf } from '../../../request/engine-error.ts';
import { spell, wordingOf, type Field } from '../../../request/wording.ts';
import { WHEN_OVERRULED } from '../settings.ts';
import { labelOf, OVERRULED_LABELS } from './fields.ts';

/** What to show of anything that a run throws. */
export function wordsFor(error: unknown): string {
  return error instanceof EngineError || error instanceof GrammarError ? withLabels(error) : messageOf(error);
}

/** An error's message, with the labels of the page's controls for the settings that it names. */
export function withLabels(error: Error): string {
  return spell(wordingOf(error), nameOnPage);
}

function nameOnPage({ path: [name, index], value }: Field): string | undefined {
  switch (name) {
    case 'device':
      return value === 'wasm' ? '"Run on" set to "CPU"' : '"Run on"';
    case 'toolChoice':
      return '"Tool choice"';
    case 'whenOverruled': {
      const choice = WHEN_OVERRULED.find((choice) => choice === value);
      return choice ? `"When overruled" set to "${OVERRULED_LABELS[choice]}"` : '"When overruled"';
    }
    case 'triggers':
      return typeof index === 'number' ? `"Trigger ${index + 1}"` : '"Triggers"';
    // These have no control, and only ever start a sentence.
    case 'messages':
      return 'The conversation';
    case 'replay':
      return 'A token of this branch';
  }
  const label = labelOf(name);
  return label && `"${label}"`;
}
