import { spell, wordingOf, type Field } from '../../request/wording.ts';
import { PARAMETERS } from '../run/parameters.ts';

const FLAGS = new Map<string | number, string>([
  ...PARAMETERS.map(({ field, names }) => [field, `--${names[0]}`] as const),
  ...Object.entries({
    contextSize: '--ctx-size',
    threads: '--threads',
    weights: '--weights',
    grammar: '--grammar',
    lark: '--grammar',
    regex: '--regex',
    format: '--format',
    // Of the schema's options, the engine names only this one.
    schemaOptions: '--as',
    tools: '--tools',
    toolChoice: '--tool-choice',
    toolFormat: '--tool-format',
    choices: '--choices',
    calibrate: '--calibrate',
    source: '--source',
    // These have no flag, and only ever start a sentence.
    completion: 'The prompt',
    messages: 'The conversation',
  }),
]);

/** An error's message, with the command's flags for the settings that it names. */
export function withFlags(error: Error): string {
  return spell(wordingOf(error), flagOf);
}

function flagOf({ path: [name], value }: Field): string | undefined {
  const flag = FLAGS.get(name);
  return flag && value ? `${flag} ${value}` : flag;
}
