import { isObject } from './document/json.ts';
import { isPlainObject } from './document/non-json.ts';

export interface SchemaOptions {
  /** Between JSON's tokens. Default: 'flexible', which is any, up to 64 characters in a row. */
  whitespace?: 'flexible' | 'spaced' | 'compact' | 'indented';
  /** For objects that declare properties and say nothing of others. Default: 'allow', but 'forbid' in YAML. */
  extraProperties?: 'allow' | 'forbid';
  /**
   * 'loose' keeps required keys in the order of `properties`, and takes the others anywhere. 'fixed' keeps all in that
   * order, and 'declared' takes the order of `required` too. Default: any order, but 'declared' in samples and exports.
   */
  keyOrder?: 'any' | 'loose' | 'declared' | 'fixed';
  /** With 'ignore', what cannot be enforced is a warning in `grammar.diagnostics`. Default: 'refuse'. */
  unsupported?: 'refuse' | 'ignore';
  /** The documents that `$ref`s name, by URI. Nothing is ever fetched. */
  documents?: Record<string, object | boolean | string>;
  /** Default: 'json'. */
  as?: 'json' | 'yaml';
  /** The text that strings marked `"x-quote": true` are spans of. Without it they are refused. */
  source?: string;
}

/** Stands for `source` where a schema is checked before its prompt is known. It is no string, so no text is taken for it. */
export const SOURCE_TO_COME = Symbol('source to come') as unknown as string;

export interface SchemaSettings extends Required<Omit<SchemaOptions, 'documents' | 'source'>> {
  /** Whether samples and exports have every order of keys, at the price of a rule for each subset of them. */
  showsEveryOrder: boolean;
}

/** The defaults when a model writes: small models wander less, and more tokens are forced. */
export const NARROW_OPTIONS: Readonly<SchemaOptions> = Object.freeze({
  whitespace: 'spaced',
  extraProperties: 'forbid',
  keyOrder: 'loose',
});

const CHOICES: Record<string, string[]> = {
  whitespace: ['flexible', 'spaced', 'compact', 'indented'],
  extraProperties: ['allow', 'forbid'],
  keyOrder: ['any', 'loose', 'declared', 'fixed'],
  unsupported: ['refuse', 'ignore'],
  as: ['json', 'yaml'],
};

export function optionFault(options: SchemaOptions): string | undefined {
  if (!isObject(options as unknown)) return 'The schema options must be an object.';
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || (name === 'documents' && (value === null || isPlainObject(value)))) continue;
    if (name === 'documents')
      return 'The option `documents` must be a plain object that maps URIs to schemas.';
    if (name === 'source' && (typeof value === 'string' || value === SOURCE_TO_COME)) continue;
    if (name === 'source') return 'The option `source` must be a string.';
    if (!Object.hasOwn(CHOICES, name)) return `There is no schema option \`${name}\`.`;
    if (!CHOICES[name].includes(value)) {
      const found = typeof value === 'object' && value !== null ? 'an object' : `\`${String(value)}\``;
      return `The option \`${name}\` must be one of ${CHOICES[name].join(', ')}, not ${found}.`;
    }
  }
}

export function settingsOf(options: SchemaOptions): SchemaSettings {
  return {
    whitespace: options.whitespace ?? 'flexible',
    extraProperties: options.extraProperties ?? (options.as === 'yaml' ? 'forbid' : 'allow'),
    keyOrder: options.keyOrder ?? 'any',
    showsEveryOrder: options.keyOrder === 'any',
    unsupported: options.unsupported ?? 'refuse',
    as: options.as ?? 'json',
  };
}
