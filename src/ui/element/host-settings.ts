import * as v from 'valibot';
import { TOOL_FORMAT_NAMES } from '../../grammar/frontends/tools/formats/index.ts';
import { messageOf } from '../../request/engine-error.ts';
import { closedObject, oneOf, openObject, validate, type SchemasOf } from '../../request/validate.ts';
import type { Constraint } from '../constraint.ts';
import { defaultSettings, settingFields, type RunSettings } from '../run/settings.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { PlaygroundSettings } from './api.ts';

const fields = {
  ...settingFields,
  as: v.optional(oneOf('json', 'yaml')),
  unsupported: v.optional(oneOf('refuse', 'ignore')),
  toolFormat: v.optional(oneOf(...TOOL_FORMAT_NAMES)),
} satisfies SchemasOf<PlaygroundSettings>;
const aSettings = openObject(fields);

type WholeSettings = v.InferOutput<typeof aSettings>;

/** @throws {TypeError} that names the faulty setting. */
export function readSettings(given: PlaygroundSettings | string | null): WholeSettings {
  try {
    const settings: unknown = (typeof given === 'string' ? JSON.parse(given.trim() || '{}') : given) ?? {};
    // This finds misspelt names, but takes null for a field that was not given.
    validate(closedObject(fields), settings);
    return validate(aSettings, settings);
  } catch (cause) {
    throw new TypeError(`"settings" could not be read: ${messageOf(cause)}`, { cause });
  }
}

/** The options under the editor go to each kind that has them, so the constraint may be given before or after. */
export function withSettings(workspace: Workspace, whole: WholeSettings): Workspace {
  const { as, unsupported, toolFormat, ...settings } = whole;
  const { schema, tools } = workspace.drafts;
  const ignoresUnsupported = unsupported === 'ignore';
  const drafts = {
    ...workspace.drafts,
    schema: {
      ...schema,
      constraint: { ...schema.constraint, ignoresUnsupported, writesYaml: as === 'yaml' },
    },
    tools: { ...tools, constraint: { ...tools.constraint, ignoresUnsupported, toolFormat } },
  };
  return { ...workspace, drafts, settings };
}

/** Those that differ from the defaults. */
export function settingsOf(constraint: Constraint, settings: RunSettings): PlaygroundSettings {
  const { writesYaml, ignoresUnsupported, toolFormat } = constraint;
  const differs = ([name, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(defaultSettings[name as keyof RunSettings]);
  return {
    ...(writesYaml && { as: 'yaml' }),
    ...(ignoresUnsupported && { unsupported: 'ignore' }),
    ...(toolFormat && { toolFormat }),
    ...structuredClone(Object.fromEntries(Object.entries(settings).filter(differs))),
  };
}
