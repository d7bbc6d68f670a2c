// The notation in which a format is defined. spell.ts makes its grammar, and reply-reader.ts parses by it.

/** Whitespace that may vary. What follows it must not start with whitespace. */
export interface Space {
  kind: 'space';
  usual: string;
}

/** The first option is the usual one. The text before their first slot must tell them apart. */
export interface Either {
  kind: 'either';
  options: readonly FormatParts[];
}

/** One call, or with a separator one or more. `call` holds NAME and, after it, ARGUMENTS. */
export interface Calls {
  kind: 'calls';
  call: FormatParts;
  separator: FormatParts | undefined;
}

export interface Slot {
  kind: 'name' | 'id' | 'arguments' | 'response';
}

export type FormatPart = string | Space | Either | Calls | Slot;
export type FormatParts = readonly FormatPart[];

export const NAME: Slot = { kind: 'name' };
export const ID: Slot = { kind: 'id' };
export const ARGUMENTS: Slot = { kind: 'arguments' };
/** Text for the user inside JSON: a string, or the answer that fits a schema. */
export const RESPONSE: Slot = { kind: 'response' };

/** An id is this many letters and digits. Mistral's templates take no other length. */
export const ID_LENGTH = 9;
/** No format puts one of these right after a name. */
export const NAME_CHARACTER = /[\p{L}\p{M}\p{N}_.:/-]/u;
export const WHITESPACE = ' \t\n\r';

export const space = (usual = ''): Space => ({ kind: 'space', usual });
export const either = (...options: FormatParts[]): Either => ({ kind: 'either', options });
export const calls = (call: FormatParts, separator?: FormatParts | false): Calls => ({
  kind: 'calls',
  call,
  separator: separator || undefined,
});

/** One way for some parts to begin. */
export type Head = readonly (string | Space)[];

/** Every way that `parts` go, up to their first slot. */
export function headsOf(parts: FormatParts): Head[] {
  const at = parts.findIndex((part) => typeof part !== 'string' && part.kind !== 'space');
  if (at < 0) return [parts as Head];
  const part = parts[at] as Either | Calls | Slot;
  const before = parts.slice(0, at) as Head;
  if (part.kind !== 'either' && part.kind !== 'calls') return [before];
  return (part.kind === 'either' ? part.options : [part.call])
    .flatMap((option) => headsOf([...option, ...parts.slice(at + 1)]))
    .map((head) => [...before, ...head]);
}
