import { readLocalAiModel } from '../../grammar/frontends/tools/index.ts';
import { readSource } from '../command/files.ts';
import type { Terminal } from '../command/terminal.ts';
import { locatingFaults } from '../grammars/read-grammar.ts';
import { findParameter, type Settings } from './parameters.ts';
import { parseParameter } from './settings.ts';

/** The settings of LocalAI's YAML model file. All that has no effect is reported. */
export async function readModelFile(
  path: string | undefined,
  terminal: Terminal,
): Promise<{ settings: Settings; contextSize?: number }> {
  if (path === undefined) return { settings: {} };
  const source = await readSource(path, terminal);
  const model = locatingFaults(source, () => readLocalAiModel(source.text));
  const settings: Settings = { localAi: model.function, stop: model.stopwords };
  const notes = [...model.notes];

  for (const [name, value] of Object.entries(model.parameters)) {
    // To LocalAI, a limit of 0 is none.
    if (value === null || (name === 'max_tokens' && value === 0)) continue;
    const parameter = findParameter(name);
    if (parameter?.type === 'number' || parameter?.type === 'switch') {
      Object.assign(
        settings,
        parseParameter(parameter, `parameters.${name} in ${source.name}`, [String(value)]),
      );
    } else {
      notes.push(
        `\`parameters.${name}\` has no effect${name === 'model' ? ': the command names the model' : ''}.`,
      );
    }
  }
  for (const note of notes) terminal.stderr.write(`${source.name}: note: ${note}\n`);
  return { settings, contextSize: model.contextSize };
}
