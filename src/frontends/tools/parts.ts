import type { ArgumentSyntax } from './syntaxes/syntax.ts';

// The notation in which a format is defined. spell.ts makes its grammar, and reply-reader.ts parses by it.

/** Whitespace that may vary. What follows it must not start with whitespace. */
export interface Space {
  kind: 'space';
  usual: string;
}

/** The first option is the usual one. The text before their first slot must tell them apart. */
export interface Either {
  kind: 'either';
  options: readonly Parts[];
}

/** One call, or with a separator one or more. `call` holds NAME and, after it, ARGUMENTS. */
export interface Calls {
  kind: 'calls';
  call: Parts;
  separator: Parts | undefined;
}

export interface Slot {
  kind: 'name' | 'id' | 'arguments' | 'response';
}

export type Part = string | Space | Either | Calls | Slot;
export type Parts = readonly Part[];

export const NAME: Slot = { kind: 'name' };
export const ID: Slot = { kind: 'id' };
export const ARGUMENTS: Slot = { kind: 'arguments' };
/** Text for the user inside JSON: a string, or the answer that fits a schema. */
export const RESPONSE: Slot = { kind: 'response' };

/** An id is this many letters and digits. */
export const ID_LENGTH = 9;
/** No format puts one of these right after a name. */
export const NAME_CHARACTER = /[\p{L}\p{M}\p{N}_.:/-]/u;
export const WHITESPACE = ' \t\n\r';

export interface ToolFormat<Name extends string = string> {
  name: Name;
  /** Whether a chat template's source asks for this format. */
  isUsedBy(template: string): boolean;
  syntax: ArgumentSyntax;
  /** All the calls of one reply. */
  calls(parallel: boolean): Parts;
  /** What commits a reply to calling. Default: all that comes before the first name. */
  opener?: Parts;
  /** The calls are plain JSON, which prose or an answer could hold too. They count only at the reply's start. */
  isBare?: boolean;
  /** There is no free text: a reply that calls nothing is wrapped in JSON too. */
  wrapsText?: boolean;
}

export const space = (usual = ''): Space => ({ kind: 'space', usual });
export const either = (...options: Parts[]): Either => ({ kind: 'either', options });
export const calls = (call: Parts, separator?: Parts | false): Calls => ({
  kind: 'calls',
  call,
  separator: separator || undefined,
});

export const COMMA: Parts = [space(), ',', space(' ')];

export function jsonMember(key: string, ...value: Parts): Parts {
  return [JSON.stringify(key), space(), ':', space(' '), ...value];
}

export function jsonObject(...members: Parts[]): Parts {
  return [
    '{',
    space(),
    ...members.flatMap((member, at) => (at ? [...COMMA, ...member] : member)),
    space(),
    '}',
  ];
}

export function jsonCall(nameKey = 'name', argumentsKey = 'arguments', ...others: Parts[]): Parts {
  return jsonObject(jsonMember(nameKey, '"', NAME, '"'), jsonMember(argumentsKey, ARGUMENTS), ...others);
}

export function jsonArray(call: Parts, parallel: boolean): Parts {
  return ['[', space(), calls(call, parallel && COMMA), space(), ']'];
}

/** One way for some parts to begin. */
export type Head = readonly (string | Space)[];

/** Every way that `parts` go, up to their first slot. */
export function headsOf(parts: Parts): Head[] {
  const at = parts.findIndex((part) => typeof part !== 'string' && part.kind !== 'space');
  if (at < 0) return [parts as Head];
  const part = parts[at] as Either | Calls | Slot;
  const before = parts.slice(0, at) as Head;
  if (part.kind !== 'either' && part.kind !== 'calls') return [before];
  return (part.kind === 'either' ? part.options : [part.call])
    .flatMap((option) => headsOf([...option, ...parts.slice(at + 1)]))
    .map((head) => [...before, ...head]);
}
