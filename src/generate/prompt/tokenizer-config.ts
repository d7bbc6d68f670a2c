import { isRecord } from '../../request/check-fields.ts';

export type TokenizerConfig = Record<string, unknown>;

/** `bos_token`, `eos_token` and the like. A config gives each as a string or as `{ content }`. */
export function namedTokensOf(config: TokenizerConfig): Record<string, string | undefined> {
  const spellings = Object.entries(config)
    .filter(([name]) => name.endsWith('_token'))
    .map(([name, token]) => [name, isRecord(token) ? token.content : token]);
  return Object.fromEntries(spellings.filter(([, spelling]) => typeof spelling === 'string'));
}

/** A config holds one template, a list of named ones, or none. */
export function templateSourceOf(
  { chat_template: templates }: TokenizerConfig,
  name = 'default',
): string | undefined {
  const source: unknown = Array.isArray(templates)
    ? templates.find((entry) => entry?.name === name)?.template
    : templates;
  return typeof source === 'string' && source !== '' ? source : undefined;
}
